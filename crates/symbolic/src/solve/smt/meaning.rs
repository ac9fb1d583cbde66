//! What one application says in SMT-LIB, and which code translates it.

use super::encoding::Encoding;
use super::{floats, integers, reals, strings};
use crate::expr::{Const, Op, Sort};

/// An operator with its translated arguments.
pub struct Application<'a> {
    pub encoding: Encoding,
    pub op: Op,
    /// The name of the result, from which helpers' names are made.
    pub name: &'a str,
    pub sort: Sort,
    pub args: &'a [Argument],
}

pub struct Argument {
    pub term: String,
    pub recorded: Const,
    pub is_fixed: bool,
}

#[derive(Default)]
pub struct Meaning {
    pub term: String,
    /// Java throws unless this holds.
    pub guard: Option<String>,
    /// Nothing is known of the result unless this holds.
    pub scope: Option<String>,
    /// Declarations of helpers, and assertions about them that any arguments can meet.
    pub helpers: String,
    /// The term may differ from Java's result, so that `unsat` proves nothing.
    pub is_approximate: bool,
}

impl From<String> for Meaning {
    fn from(term: String) -> Self {
        Self { term, ..Self::default() }
    }
}

impl Meaning {
    pub fn guarded(self, guard: String) -> Self {
        let guard = self.guard.map_or_else(|| guard.clone(), |own| format!("(and {own} {guard})"));
        Self { guard: Some(guard), ..self }
    }

    pub fn scoped(self, scope: String) -> Self {
        Self { scope: Some(scope), ..self }
    }

    pub fn approximate(self) -> Self {
        Self { is_approximate: true, ..self }
    }

    pub fn map(self, change: impl FnOnce(&str) -> String) -> Self {
        Self { term: change(&self.term), ..self }
    }
}

impl Application<'_> {
    /// The terms of three arguments; those that are missing are empty.
    pub fn terms(&self) -> [&str; 3] {
        [0, 1, 2].map(|index| self.args.get(index).map_or("", |arg| &arg.term))
    }

    /// The sort of the first argument.
    pub fn source(&self) -> Sort {
        self.args[0].recorded.sort()
    }

    pub fn fixed(&self, index: usize) -> Option<&Const> {
        self.args.get(index).filter(|arg| arg.is_fixed).map(|arg| &arg.recorded)
    }

    /// `None` for what has no translation in this encoding.
    pub fn meaning(&self) -> Option<Meaning> {
        let ([a, b, c], source) = (self.terms(), self.source());
        let is_real = |sort| self.encoding.is_real(sort);
        let term = match (self.op, source) {
            (Op::Ite, _) => format!("(ite {a} {b} {c})"),
            (Op::Not, _) => format!("(not {a})"),
            (Op::And, Sort::Bool) => format!("(and {a} {b})"),
            (Op::Or, Sort::Bool) => format!("(or {a} {b})"),
            (Op::Xor, Sort::Bool) => format!("(xor {a} {b})"),
            _ if is_real(source) || is_real(self.sort) => {
                return reals::meaning(self).map(Meaning::approximate);
            }
            _ if source.is_floating() || self.sort.is_floating() => return floats::meaning(self),
            (Op::Eq, _) => format!("(= {a} {b})"),
            _ if source == Sort::Str || self.sort == Sort::Str => return strings::meaning(self),
            (_, Sort::Int | Sort::Long) => return integers::meaning(self),
            _ => return None,
        };
        Some(term.into())
    }
}

/// `terms` joined by `operator`, which needs no second operand this way.
pub fn joined(operator: &str, unit: &str, terms: impl IntoIterator<Item = String>) -> String {
    let terms: Vec<String> = terms.into_iter().collect();
    match &terms[..] {
        [] => unit.into(),
        [only] => only.clone(),
        _ => format!("({operator} {})", terms.join(" ")),
    }
}
