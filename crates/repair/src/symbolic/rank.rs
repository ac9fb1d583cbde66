//! Orders the solutions and turns them into proposals: the fewest changed literals, then those
//! that the change to main code points to, then the roundest values.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use mendel_java::value::Value;

use super::hints::{Hints, Pointing};
use super::unknown::{Kind, Unknown};
use crate::proposal::{Proposal, intent};
use crate::scene::Scene;

const CLOSE_CALL: &str = "another literal of the formula would do as well";
pub const OTHER_BRANCH: &str =
    "it only sends the expectation down another branch, as other values would";
const ODD_VALUE: &str = "no round value fits, so the formula itself may be out of date";
/// A number that grows by more digits than this is more likely a fit than a constant.
const MOST_ADDED_DIGITS: usize = 2;
/// As a cost in digits. A number that can take a change is more likely to be meant than the text
/// beside it, and few constants change their sign or vanish.
const COST_OF_TEXT: usize = 20;
const COST_OF_SIGN: usize = 4;

/// New values for some unknowns, by their numbers, each with its old value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Solution {
    pub changes: BTreeMap<usize, (Value, Value)>,
    /// Why only a person may accept it.
    pub doubt: Option<&'static str>,
    /// The methods and classes of main code that only build the expected value.
    pub builders: Vec<String>,
}

/// Less is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// Making the edits that main code got beats any fit, however many they are.
    is_not_dictated: bool,
    is_doubted: bool,
    changes: usize,
    pointing: Reverse<Pointing>,
    new_terms: usize,
    factors: usize,
    oddness: usize,
}

pub struct Ranking<'r, 'a> {
    pub unknowns: &'r [Unknown<'a>],
    pub hints: &'r Hints,
}

impl<'a> Ranking<'_, 'a> {
    pub fn pointing(&self, id: usize, old: &Value, new: &Value) -> Pointing {
        let unknown = &self.unknowns[id];
        match unknown.is_new_term() {
            true => self.hints.pointing(None, new, None),
            false => self.hints.pointing(Some(old), new, unknown.variable()),
        }
    }

    pub fn rank(&self, solution: &Solution) -> Rank {
        let changes = || solution.changes.iter();
        let pointing = changes().map(|(id, (old, new))| self.pointing(*id, old, new)).min();
        Rank {
            is_not_dictated: pointing != Some(Pointing::Exactly),
            is_doubted: solution.doubt.is_some(),
            changes: solution.changes.len(),
            pointing: Reverse(pointing.unwrap_or(Pointing::Not)),
            new_terms: changes().filter(|(id, _)| self.unknowns[**id].is_new_term()).count(),
            factors: changes().filter(|(id, _)| self.unknowns[**id].kind == Kind::Factor).count(),
            oddness: changes().map(|(_, (old, new))| oddness(old, new)).sum(),
        }
    }

    /// Each solution comes with how far the test gets with it, which counts before all else.
    pub fn proposals<R: Ord + Copy>(
        &self,
        scene: &'a Scene<'a>,
        mut found: Vec<(R, Solution)>,
    ) -> Vec<Proposal> {
        let key = |(reach, solution): &(R, Solution)| (Reverse(*reach), self.rank(solution));
        found.sort_by_key(key);
        let is_close_call = found.split_first().is_some_and(|(first, others)| {
            let is_number = first.1.changes.values().any(|(old, _)| old.as_float().is_some());
            let rivals = |other: &(R, Solution)| {
                let is_tie = is_number && key(other) == key(first);
                // That another branch already has the new value is hardly chance.
                let is_at_hand = other.0 == first.0
                    && other.1.doubt == Some(OTHER_BRANCH)
                    && key(first).1.is_not_dictated;
                (is_tie || is_at_hand) && !first.1.changes.keys().eq(other.1.changes.keys())
            };
            others.iter().any(rivals)
        });
        let mut proposals: Vec<Proposal> = Vec::new();
        for (_, solution) in &found {
            let Some(mut proposal) = self.proposal(scene, solution) else { continue };
            // Candidates are later sorted by intent, which must keep this order.
            proposal.intent = proposal.intent.min(proposals.last().map_or(1.0, |last| last.intent));
            if is_close_call && proposal.choice.is_none() {
                proposal = proposal.needing_choice(CLOSE_CALL);
            }
            proposals.push(proposal);
        }
        proposals
    }

    fn proposal(&self, scene: &'a Scene<'a>, solution: &Solution) -> Option<Proposal> {
        let changes = || solution.changes.iter();
        let parts = changes().map(|(id, (old, new))| self.unknowns[*id].change(scene, old, new));
        let parts: Vec<Proposal> = parts.collect::<Option<_>>()?;
        let summary = Vec::from_iter(parts.iter().map(|part| part.summary.as_str())).join("; ");
        let mut proposal = Proposal { summary, ..Proposal::all_of(parts)? };
        proposal.rebuilds.extend(solution.builders.iter().cloned());
        let is_odd = |(id, (old, new)): (&usize, &(Value, Value))| {
            new.as_integer().is_none()
                && digits(new) > digits(old).max(2) + MOST_ADDED_DIGITS
                && self.pointing(*id, old, new) < Pointing::Exactly
        };
        Some(match solution.doubt.or(changes().any(is_odd).then_some(ODD_VALUE)) {
            Some(doubt) => Proposal { intent: intent::LOOSENED, ..proposal.needing_choice(doubt) },
            None => proposal,
        })
    }
}

fn oddness(old: &Value, new: &Value) -> usize {
    match (old.as_float().zip(new.as_float()), old.as_string().zip(new.as_string())) {
        (Some((was, now)), _) => {
            let turns = was != 0.0 && (now == 0.0 || (was < 0.0) != (now < 0.0));
            digits(new) + if turns { COST_OF_SIGN } else { 0 }
        }
        (_, Some((was, now))) => COST_OF_TEXT + was.0.len().abs_diff(now.0.len()),
        _ => 1,
    }
}

/// The significant digits of a number; none for anything else.
fn digits(value: &Value) -> usize {
    let printed = value.as_float().map(|number| format!("{number:e}")).unwrap_or_default();
    printed.chars().take_while(|c| *c != 'e').filter(char::is_ascii_digit).count()
}
