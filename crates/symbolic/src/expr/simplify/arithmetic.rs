//! Rules for numbers. An integer sum keeps its constant outermost, so that a counter stays `x + n`.
//! Floating operations are never reordered, since each one rounds.

use crate::expr::{Const, Expr, Exprs, Op, Sort};

impl Exprs {
    pub(super) fn simplify_arithmetic(&mut self, op: Op, args: &[Expr]) -> Option<Expr> {
        match *args {
            [a] => self.simplify_unary(op, a),
            [a, b] if self.sort(a).is_integer() => {
                self.drop_neutral(op, a, b).or_else(|| self.gather_constants(op, a, b))
            }
            [a, b] if matches!(op, Op::Mul | Op::Div) => {
                (self.as_constant(b).and_then(Const::as_floating) == Some(1.0)).then_some(a)
            }
            _ => None,
        }
    }

    fn simplify_unary(&mut self, op: Op, a: Expr) -> Option<Expr> {
        use Sort::{Decimal, Double, Float, Int, Long};
        match (op, self.as_application(a)) {
            (Op::Convert(sort), _) if sort == self.sort(a) => Some(a),
            (Op::Narrow(domain), _) => {
                let (range, bounds) = (domain.range()?, self.bounds(a)?);
                (range.contains(bounds.start()) && range.contains(bounds.end())).then_some(a)
            }
            (Op::Neg, Some((Op::Neg, &[inner]))) => Some(inner),
            (Op::Abs, Some((Op::Abs | Op::Length, _))) => Some(a),
            (Op::FromBits, Some((Op::ToBits, &[inner]))) => Some(inner),
            (Op::Convert(sort), Some((Op::Convert(wider), &[inner]))) => {
                let lost_nothing = matches!(
                    (self.sort(inner), wider),
                    (Int, Long | Decimal) | (Long, Decimal) | (Float, Double)
                ) || (self.sort(inner), wider, sort) == (Int, Double, Int);
                lost_nothing.then(|| self.apply(Op::Convert(sort), &[inner]))?
            }
            _ => None,
        }
    }

    fn drop_neutral(&mut self, op: Op, a: Expr, b: Expr) -> Option<Expr> {
        use Op::{Add, And, Div, Mul, Or, Shl, Shr, Sub, Ushr, Xor};
        match (op, self.integer_constant(b)) {
            (Add | Sub | Or | Xor | Shl | Shr | Ushr, Some(0)) => Some(a),
            (Mul | Div, Some(1)) | (And, Some(-1)) => Some(a),
            (Mul | And, Some(0)) | (Or, Some(-1)) => Some(b),
            (Sub | Xor, _) if a == b => self.number(self.sort(a), 0),
            (Op::Min | Op::Max, _) if a == b => Some(a),
            _ => None,
        }
    }

    fn gather_constants(&mut self, op: Op, a: Expr, b: Expr) -> Option<Expr> {
        let is_constant = self.as_constant(b).is_some();
        match op {
            Op::Sub if is_constant => {
                let opposite = self.apply(Op::Neg, &[b])?;
                self.apply(Op::Add, &[a, opposite])
            }
            Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor if is_constant => {
                let [x, first] = self.operands_of(op, a)?;
                self.as_constant(first)?;
                let both = self.apply(op, &[first, b])?;
                self.apply(op, &[x, both])
            }
            Op::Add | Op::Sub => {
                let ((x, m), (y, n)) = (self.split_offset(a), self.split_offset(b));
                (x != a || y != b).then_some(())?;
                let offset = if op == Op::Add { m.wrapping_add(n) } else { m.wrapping_sub(n) };
                let (rest, offset) = (self.apply(op, &[x, y])?, self.number(self.sort(a), offset)?);
                self.apply(Op::Add, &[rest, offset])
            }
            _ => None,
        }
    }

    fn split_offset(&self, sum: Expr) -> (Expr, i64) {
        let terms = self.operands_of(Op::Add, sum);
        terms.and_then(|[x, offset]| Some((x, self.integer_constant(offset)?))).unwrap_or((sum, 0))
    }
}
