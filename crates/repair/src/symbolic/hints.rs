//! What the change to main code says about a literal: the constants that went, came and stayed.

use std::collections::HashSet;

use mendel_java::lexer;
use mendel_java::value::Value;
use similar::{Algorithm, DiffTag};

use super::constant::Constant;
use crate::blame::{Touched, terms};

/// Whole numbers up to this are in all code, and say nothing by being there.
const COMMONPLACE: f64 = 2.0;

/// How plainly the change points to one edit of a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pointing {
    /// The code that ran still has the old value.
    Away,
    Not,
    /// What it defines shares a word with the literal's variable.
    ByName,
    /// It lost the old value or gained the new one.
    ByValue,
    /// One of its constants moved by as much, or in the same ratio.
    InStep,
    /// It makes the very same edit, if need be in another unit.
    Exactly,
}

#[derive(Default)]
pub struct Hints {
    replaced: Vec<(Constant, Constant)>,
    removed: Vec<Constant>,
    added: Vec<Constant>,
    present: Vec<Constant>,
    words: HashSet<String>,
    is_known: bool,
}

impl Hints {
    pub fn of(touched: &Touched) -> Self {
        let present = Constant::all_in(&lexer::code(&touched.code));
        let mut hints = Self { present, is_known: !touched.edits.is_empty(), ..Self::default() };
        for (before, after) in &touched.edits {
            let (old, new) = (lexer::code(before), lexer::code(after));
            let defined =
                new.windows(2).filter(|pair| pair[1] == "=").flat_map(|pair| pair[0].split('_'));
            hints.words.extend(terms(defined));
            let runs = mendel_java::diff::runs(Algorithm::Myers, &old, &new);
            for (_, went, came) in
                runs.iter().map(|run| run.as_tag_tuple()).filter(|run| run.0 != DiffTag::Equal)
            {
                let (went, came) = (Constant::all_in(&old[went]), Constant::all_in(&new[came]));
                if went.len() == came.len() {
                    hints.replaced.extend(went.iter().cloned().zip(came.iter().cloned()));
                }
                hints.removed.extend(went);
                hints.added.extend(came);
            }
        }
        hints
    }

    pub fn pointing(&self, old: &Value, new: &Value, variable: Option<&str>) -> Pointing {
        let is_among = |value: &Value, among: &[Constant]| among.iter().any(|it| it.is(value));
        let is_telling =
            old.as_float().is_some_and(|it| it.abs() > COMMONPLACE || it.fract() != 0.0);
        if self.successors(old).contains(new) {
            Pointing::Exactly
        } else if is_telling && is_among(old, &self.present) && !is_among(old, &self.removed) {
            Pointing::Away
        } else if self.in_step(old).contains(new) {
            Pointing::InStep
        } else if is_among(new, &self.added) || is_among(old, &self.removed) {
            Pointing::ByValue
        } else if !terms(variable.into_iter().flat_map(|name| name.split('_')))
            .is_disjoint(&self.words)
        {
            Pointing::ByName
        } else {
            Pointing::Not
        }
    }

    /// Whether the change brought a constant that a new term of this value would stand for. One
    /// that took another's place is no new term, unless that one was neutral.
    pub fn brought(&self, value: &Value) -> bool {
        let is_neutral = |it: &Constant| match it {
            Constant::Number(number) => [0.0, 1.0].contains(number),
            Constant::Text(text) => text.is_empty(),
        };
        let is_successor =
            |it: &Constant| self.replaced.iter().any(|(was, now)| now == it && !is_neutral(was));
        self.added.iter().any(|it| it.is_in_some_unit(value) && !is_successor(it))
    }

    /// Whether one of the change's numbers went up or down by this much.
    pub fn moved_by(&self, value: &Value) -> bool {
        self.replaced.iter().any(|pair| match pair {
            (Constant::Number(was), Constant::Number(now)) => {
                Constant::Number((now - was).abs()).is(value)
            }
            _ => false,
        })
    }

    /// Whether the change is in view at all.
    pub fn is_known(&self) -> bool {
        self.is_known
    }

    /// What the change put in the place of `old`.
    pub fn successors(&self, old: &Value) -> Vec<Value> {
        self.replaced.iter().filter_map(|(was, now)| was.carry_over(now, old)).collect()
    }

    pub fn in_step(&self, old: &Value) -> Vec<Value> {
        self.replaced.iter().flat_map(|(was, now)| was.in_step(now, old)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hints(before: &str, after: &str) -> Hints {
        Hints::of(&Touched { edits: vec![(before.into(), after.into())], code: after.into() })
    }

    fn int(value: i64) -> Value {
        Value::Int { value }
    }

    #[test]
    fn a_change_points_by_its_edit_its_step_its_values_and_its_names() {
        let hints = hints("int RINSE_MINUTES = 35 + 8;", "int RINSE_MINUTES = 35 + 1_1;");
        let pointing = |old, new, name| hints.pointing(&int(old), &int(new), name);
        assert_eq!(pointing(8, 11, None), Pointing::Exactly);
        assert_eq!(pointing(16, 22, None), Pointing::InStep);
        assert_eq!(pointing(8, 9, None), Pointing::ByValue);
        assert_eq!(pointing(2, 3, Some("minutesLeft")), Pointing::ByName);
        assert_eq!(pointing(2, 3, Some("price")), Pointing::Not);
        assert_eq!(pointing(35, 38, Some("minutes")), Pointing::Away);
    }

    #[test]
    fn a_value_that_was_replaced_twice_has_two_successors() {
        let hints = hints("f(16, \"a\\n\", 16)", "f(20L, \"b\\n\", 24)");
        assert_eq!(hints.successors(&int(-16)), [int(-20), int(-24)]);
        assert_eq!(hints.successors(&Value::string("a\n")), [Value::string("b\n")]);
    }
}
