//! What the outermost operator of an integer says of its range.

use std::ops::RangeInclusive;

use crate::expr::{Domain, Expr, Exprs, Node, Op, Sort};

impl Exprs {
    /// A range that holds every value which the integer `expr` can take.
    pub fn bounds(&self, expr: Expr) -> Option<RangeInclusive<i64>> {
        let whole = match self.sort(expr) {
            Sort::Int => Domain::Int,
            Sort::Long => Domain::Long,
            _ => return None,
        };
        self.narrower_bounds(expr).or_else(|| whole.range())
    }

    fn narrower_bounds(&self, expr: Expr) -> Option<RangeInclusive<i64>> {
        let (op, args) = match self.node(expr) {
            Node::Const(value) => return value.as_integer().map(|value| value..=value),
            Node::Input(id) => return self.input(*id).domain.range(),
            _ => self.as_application(expr)?,
        };
        match (op, args) {
            (Op::CharAt, _) => Domain::Char.range(),
            (Op::Narrow(domain), _) => domain.range(),
            (Op::Length, _) => Some(0..=i32::MAX.into()),
            (Op::IndexOf | Op::LastIndexOf, _) => Some(-1..=i32::MAX.into()),
            (Op::Convert(Sort::Long), &[int]) if self.sort(int) == Sort::Int => self.bounds(int),
            (Op::And, &[_, mask]) => self.integer_constant(mask).filter(|&m| m >= 0).map(|m| 0..=m),
            (Op::Ite, &[_, a, b]) => {
                let (a, b) = (self.integer_constant(a)?, self.integer_constant(b)?);
                Some(a.min(b)..=a.max(b))
            }
            _ => None,
        }
    }
}
