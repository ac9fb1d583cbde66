//! Rules for conditions, and for the 0 and 1 in which the JVM holds them.

use crate::expr::{Const, Expr, Exprs, Op};

impl Exprs {
    pub(super) fn simplify_negation(&mut self, condition: Expr) -> Option<Expr> {
        match self.as_application(condition)? {
            (Op::Not, &[inner]) => Some(inner),
            (Op::Lt, &[a, b]) if !self.sort(a).is_floating() => self.apply(Op::Le, &[b, a]),
            (Op::Le, &[a, b]) if !self.sort(a).is_floating() => self.apply(Op::Lt, &[b, a]),
            _ => None,
        }
    }

    pub(super) fn simplify_choice(&mut self, condition: Expr, a: Expr, b: Expr) -> Option<Expr> {
        if let Some([opposite]) = self.operands_of(Op::Not, condition) {
            return self.apply(Op::Ite, &[opposite, b, a]);
        }
        match [condition, a, b].map(|expr| self.as_constant(expr).and_then(Const::as_bool)) {
            [Some(holds), ..] => Some(if holds { a } else { b }),
            _ if a == b => Some(a),
            [_, Some(true), Some(false)] => Some(condition),
            [_, Some(false), Some(true)] => Some(self.not(condition)),
            _ => None,
        }
    }

    pub(super) fn simplify_connective(&mut self, op: Op, a: Expr, b: Expr) -> Option<Expr> {
        if let Some((a, b)) = self.as_flag(a).zip(self.as_flag(b)) {
            let both = self.apply(op, &[a, b])?;
            return self.to_int(both);
        }
        match (op, self.as_constant(b).and_then(Const::as_bool)) {
            (Op::And | Op::Or, _) if a == b => Some(a),
            (Op::And, Some(true)) | (Op::Or | Op::Xor, Some(false)) => Some(a),
            (Op::And, Some(false)) | (Op::Or, Some(true)) => Some(b),
            (Op::Xor, Some(true)) => Some(self.not(a)),
            _ => None,
        }
    }

    /// The condition of an `Int` that is 1 if it holds and 0 if not.
    pub(super) fn as_flag(&mut self, value: Expr) -> Option<Expr> {
        let int = |exprs: &Self, expr| exprs.as_constant(expr).and_then(Const::as_int);
        if let Some(flag @ (0 | 1)) = int(self, value) {
            return Some(self.constant(flag == 1));
        }
        let [condition, a, b] = self.operands_of(Op::Ite, value)?;
        match (int(self, a)?, int(self, b)?) {
            (1, 0) => Some(condition),
            (0, 1) => Some(self.not(condition)),
            _ => None,
        }
    }
}
