//! Chooses the rules for an operator, and holds what they share.

use crate::expr::{Const, Expr, Exprs, Op, Sort};

impl Exprs {
    /// A simpler form of an application that has a recorded value, if a rule knows one.
    pub(in crate::expr) fn simplify(&mut self, op: Op, args: &[Expr]) -> Option<Expr> {
        use Op::{Add, And, Eq, Ite, Le, Lt, Mul, Not, Or, Xor};
        match (op, args) {
            // The other rules look for a constant on the right only.
            (Add | Mul | And | Or | Xor | Eq, &[a, b]) if self.as_constant(a).is_some() => {
                self.apply(op, &[b, a])
            }
            (Eq | Lt | Le, &[a, b]) => self.simplify_comparison(op, a, b),
            (Not, &[condition]) => self.simplify_negation(condition),
            (Ite, &[condition, a, b]) => self.simplify_choice(condition, a, b),
            (And | Or | Xor, &[a, b]) => {
                self.simplify_connective(op, a, b).or_else(|| self.simplify_arithmetic(op, args))
            }
            (Op::FromChar, &[unit]) => self.simplify_from_char(unit),
            (_, &[first, ..]) if self.sort(first) == Sort::Str => self.simplify_string(op, args),
            _ => self.simplify_arithmetic(op, args),
        }
    }

    /// The arguments of `expr`, if it applies `op`.
    pub fn operands_of<const N: usize>(&self, op: Op, expr: Expr) -> Option<[Expr; N]> {
        self.as_application(expr).filter(|(found, _)| *found == op)?.1.try_into().ok()
    }

    pub(super) fn integer_constant(&self, expr: Expr) -> Option<i64> {
        self.as_constant(expr).and_then(Const::as_integer)
    }
}
