//! The order of solutions: the fewest changed literals, then those that the change to main code
//! points to, then the roundest values.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use mendel_java::syntax::Node;
use mendel_java::value::Value;

use super::doubt::Doubt;
use super::hints::{Hints, Pointing};
use super::unknown::{Kind, Unknown};

/// As a cost in digits. A number that can take a change is more likely to be meant than the text
/// beside it, and few constants change their sign or vanish.
const COST_OF_TEXT: usize = 20;
const COST_OF_SIGN: usize = 4;

/// New values for some unknowns, by their numbers, each with its old value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Solution {
    pub changes: BTreeMap<usize, (Value, Value)>,
    /// What speaks against it so much that any other solution comes first.
    pub doubt: Option<Doubt>,
}

/// Less is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// Making the edits that main code got beats any fit, however many they are.
    pub is_not_dictated: bool,
    is_doubted: bool,
    /// The same edit in several places counts once.
    changes: usize,
    pub pointing: Reverse<Pointing>,
    pub new_terms: usize,
    conversions: usize,
    /// Edits outside the test's own method, which other tests may rely on.
    shared: usize,
    factors: usize,
    /// Digits beyond those that the old values had.
    excess: usize,
    digits: usize,
}

impl Rank {
    /// Whether only a slightly rounder value sets the two apart.
    pub fn is_near(self, other: Self) -> bool {
        Self { digits: 0, ..self } == Self { digits: 0, ..other }
    }
}

pub struct Ranking<'r, 'a> {
    pub unknowns: &'r [Unknown<'a>],
    pub hints: &'r Hints,
    pub test: Option<Node<'a>>,
}

impl Ranking<'_, '_> {
    pub fn pointing(&self, id: usize, old: &Value, new: &Value) -> Pointing {
        match &self.unknowns[id] {
            unknown if !unknown.is_new_term() => self.hints.pointing(old, new, unknown.variable()),
            _ if self.hints.brought(new) => Pointing::ByValue,
            // In a longer formula it is more likely a fit.
            unknown if unknown.node.is_variable() && self.hints.moved_by(new) => Pointing::ByValue,
            _ => Pointing::Away,
        }
    }

    pub fn rank(&self, solution: &Solution) -> Rank {
        let changes = || solution.changes.iter();
        let count = |counts: &dyn Fn(&Unknown) -> bool| {
            changes().filter(|(id, _)| counts(&self.unknowns[**id])).count()
        };
        let pointing = changes().map(|(id, (old, new))| self.pointing(*id, old, new)).min();
        Rank {
            is_not_dictated: pointing != Some(Pointing::Exactly),
            is_doubted: solution.doubt.is_some(),
            changes: HashSet::<_>::from_iter(solution.changes.values()).len(),
            pointing: Reverse(pointing.unwrap_or(Pointing::Not)),
            new_terms: count(&|unknown| unknown.is_new_term()),
            conversions: count(&|unknown| unknown.is_conversion()),
            shared: count(&|unknown| self.test.is_none_or(|test| !test.holds(unknown.node))),
            factors: count(&|unknown| unknown.kind == Kind::Factor),
            excess: changes().map(|(_, (old, new))| excess(old, new)).sum(),
            digits: changes().map(|(_, (_, new))| digits(new)).sum(),
        }
    }
}

fn excess(old: &Value, new: &Value) -> usize {
    match (old.as_float().zip(new.as_float()), old.as_string().zip(new.as_string())) {
        (Some(_), _) => {
            digits(new).saturating_sub(digits(old)) + if turns(old, new) { COST_OF_SIGN } else { 0 }
        }
        (_, Some((was, now))) => COST_OF_TEXT + was.0.len().abs_diff(now.0.len()),
        _ => 1,
    }
}

/// Whether a number vanishes or changes its sign.
pub fn turns(old: &Value, new: &Value) -> bool {
    let numbers = old.as_float().zip(new.as_float());
    numbers.is_some_and(|(was, now)| was != 0.0 && (now == 0.0 || (was < 0.0) != (now < 0.0)))
}

/// The significant digits of a number; none for anything else.
pub fn digits(value: &Value) -> usize {
    let printed = value.as_float().map(|number| format!("{number:e}")).unwrap_or_default();
    printed.chars().take_while(|c| *c != 'e').filter(char::is_ascii_digit).count()
}
