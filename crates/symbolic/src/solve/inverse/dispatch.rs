//! Sends a question to the code for its sort, and answers it for comparisons and logic.

use super::{fractions, integers, printed, strings};
use crate::expr::{Const, Op, Sort};
use crate::solve::numbers::neighbours;

/// Which value of `args[index]` would make `op` give `target`, while the others stay?
pub struct Question<'a> {
    pub op: Op,
    pub args: &'a [Const],
    pub index: usize,
    pub target: &'a Const,
    /// The other arguments may follow, as the end of `s.substring(1, s.length())` does.
    pub is_entangled: bool,
}

impl Question<'_> {
    pub fn old(&self) -> &Const {
        &self.args[self.index]
    }

    /// The other one of two arguments.
    pub fn other(&self) -> &Const {
        &self.args[usize::from(self.index == 0).min(self.args.len() - 1)]
    }

    pub fn is_answered_by(&self, value: &Const) -> bool {
        let mut args = self.args.to_vec();
        args[self.index] = value.clone();
        self.op.evaluate(&args).as_ref() == Some(self.target)
    }

    /// The guesses that are right. If none is, the misses that may come right: by a rounding
    /// further up, or because the other arguments follow.
    pub fn answers(&self) -> Vec<Const> {
        let mut guesses = self.guesses().unwrap_or_default();
        guesses.dedup();
        let may_miss = [self.old(), self.target].iter().all(|v| fractions::is_fraction(v))
            || self.is_entangled && self.old().sort() == Sort::Str;
        if !may_miss || guesses.iter().any(|guess| self.is_answered_by(guess)) {
            guesses.retain(|guess| self.is_answered_by(guess));
        }
        guesses
    }

    fn guesses(&self) -> Option<Vec<Const>> {
        use Op::*;
        match (self.op, self.args[0].sort(), self.old().sort()) {
            (_, _, Sort::Bool) => Some(vec![true.into(), false.into()]),
            (ToString | ToRadix { .. } | Fixed(_) | ToPlain | Group | Pad(..), ..)
            | (Parse(..) | Parses(..), ..) => printed::guesses(self),
            (_, Sort::Str, _) => strings::guesses(self),
            (Eq | Lt | Le | Compare | CompareL | CompareG, ..) => Some(self.around_the_other()),
            (.., Sort::Int | Sort::Long) => integers::guesses(self),
            _ => fractions::guesses(self),
        }
    }

    /// The boundary of a comparison; a number that only has to differ stays near its old value.
    fn around_the_other(&self) -> Vec<Const> {
        let (old, other) = (self.old(), self.other());
        let mut guesses = vec![other.clone()];
        if self.op == Op::Eq || !self.is_answered_by(other) {
            guesses.extend(neighbours(other));
        } else if old.sort() == Sort::Decimal {
            guesses.insert(0, fractions::in_scale_of(old, other));
        }
        if !guesses.iter().any(|guess| self.is_answered_by(guess)) {
            guesses.extend(Const::number(old.sort(), 0));
            guesses.extend(crate::solve::numbers::from_real(old.sort(), f64::NAN));
        }
        guesses
    }
}
