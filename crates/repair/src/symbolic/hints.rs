//! What the change to main code says about a literal: the constants that went and came.

use std::collections::HashSet;

use mendel_java::lexer::{self, TokenKind};
use mendel_java::value::Value;
use similar::{Algorithm, DiffTag};

use crate::blame::terms;
use crate::result::MainChange;

/// How plainly the change points to one edit of a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pointing {
    Not,
    /// The changed lines share a word with the literal's variable.
    ByName,
    /// They lost the old value or gained the new one.
    ByValue,
    /// They make the very same edit.
    Exactly,
}

#[derive(Clone, Debug, PartialEq)]
enum Constant {
    /// Without its sign, which is a token of its own.
    Number(f64),
    Text(String),
}

#[derive(Default)]
pub struct Hints {
    replaced: Vec<(Constant, Constant)>,
    removed: Vec<Constant>,
    added: Vec<Constant>,
    words: HashSet<String>,
}

impl Hints {
    pub fn of<'c>(changes: impl IntoIterator<Item = &'c MainChange>) -> Self {
        let mut hints = Self::default();
        for change in changes {
            let (before, after) = (change.removed.join("\n"), change.added.join("\n"));
            let (old, new) = (lexer::code(&before), lexer::code(&after));
            hints.words.extend(terms(lexer::words(&after)));
            for run in mendel_java::diff::runs(Algorithm::Myers, &old, &new) {
                let (tag, went, came) = run.as_tag_tuple();
                if tag == DiffTag::Equal {
                    continue;
                }
                let constants = |tokens: &[&str]| -> Vec<Constant> {
                    tokens.iter().filter_map(|token| Constant::read(token)).collect()
                };
                let (went, came) = (constants(&old[went]), constants(&new[came]));
                if went.len() == came.len() {
                    hints.replaced.extend(went.iter().cloned().zip(came.iter().cloned()));
                }
                hints.removed.extend(went);
                hints.added.extend(came);
            }
        }
        hints
    }

    pub fn pointing(&self, old: Option<&Value>, new: &Value, variable: Option<&str>) -> Pointing {
        let is_among = |value: &Value, among: &[Constant]| among.iter().any(|c| c.is(value));
        let is_same_edit =
            |(was, now): &(Constant, Constant)| old.is_some_and(|old| was.is(old)) && now.is(new);
        if self.replaced.iter().any(is_same_edit) {
            Pointing::Exactly
        } else if is_among(new, &self.added) || old.is_some_and(|old| is_among(old, &self.removed))
        {
            Pointing::ByValue
        } else if terms(variable.into_iter().flat_map(|name| name.split('_')))
            .iter()
            .any(|term| self.words.iter().any(|word| word.split('_').any(|part| part == term)))
        {
            Pointing::ByName
        } else {
            Pointing::Not
        }
    }

    /// What the change put in the place of `old`, as a value of the same type and sign.
    pub fn successor(&self, old: &Value) -> Option<Value> {
        let (_, now) = self.replaced.iter().find(|(was, _)| was.is(old))?;
        let sign = if old.as_float().is_some_and(|number| number < 0.0) { "-" } else { "" };
        let text = match now {
            Constant::Number(number) if old.as_integer().is_some() => format!("{sign}{number}"),
            Constant::Number(number) => format!("{sign}{number:?}"),
            Constant::Text(text) => text.clone(),
        };
        Value::parse(&old.exact_class()?.binary, &text.as_str().into())
    }
}

impl Constant {
    fn read(token: &str) -> Option<Self> {
        match lexer::tokens(token).first()?.kind {
            TokenKind::Number => {
                let digits = token.replace('_', "").to_lowercase();
                let number = match digits.strip_prefix("0x") {
                    Some(hex) => u64::from_str_radix(hex.trim_end_matches('l'), 16).ok()? as f64,
                    None => digits.trim_end_matches(['l', 'f', 'd']).parse().ok()?,
                };
                Some(Self::Number(number))
            }
            // JSON's escapes are Java's usual ones.
            TokenKind::Text => {
                let inner = token.get(1..token.len() - 1)?;
                serde_json::from_str(&format!("\"{inner}\"")).ok().map(Self::Text)
            }
            _ => None,
        }
    }

    fn is(&self, value: &Value) -> bool {
        match self {
            Self::Number(number) => value.as_float().is_some_and(|own| own.abs() == *number),
            Self::Text(text) => value.to_text().is_some_and(|own| own.to_string() == *text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::result::Place;

    fn hints(removed: &str, added: &str) -> Hints {
        let place = Place { file: "A.java".into(), line: 1 };
        Hints::of([&MainChange { place, removed: vec![removed.into()], added: vec![added.into()] }])
    }

    fn int(value: i64) -> Value {
        Value::Int { value }
    }

    #[test]
    fn a_change_points_by_the_same_edit_then_by_a_value_then_by_a_name() {
        let hints = hints("int RINSE_MINUTES = 8 * 2;", "int RINSE_MINUTES = 1_1 * 2;");
        assert_eq!(hints.pointing(Some(&int(8)), &int(11), None), Pointing::Exactly);
        assert_eq!(hints.pointing(Some(&int(8)), &int(9), None), Pointing::ByValue);
        assert_eq!(hints.pointing(Some(&int(2)), &int(3), Some("minutesLeft")), Pointing::ByName);
        assert_eq!(hints.pointing(Some(&int(2)), &int(3), Some("price")), Pointing::Not);
    }

    #[test]
    fn a_successor_has_the_type_and_sign_of_the_literal() {
        let hints = hints("f(0x10, \"a\\n\")", "f(20L, \"b\\n\")");
        assert_eq!(hints.successor(&int(-16)), Some(int(-20)));
        let double = |text: &str| Value::Double { text: text.into() };
        assert_eq!(hints.successor(&double("16.0")), Some(double("20.0")));
        assert_eq!(hints.successor(&Value::string("a\n")), Some(Value::string("b\n")));
        assert_eq!(hints.successor(&int(3)), None);
    }
}
