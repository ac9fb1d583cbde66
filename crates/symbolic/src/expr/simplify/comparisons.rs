//! Rules for `==`, `<` and `<=`, which undo the way that javac compiles them.

use crate::expr::{Const, Expr, Exprs, Op, Sort};

impl Exprs {
    pub(super) fn simplify_comparison(&mut self, op: Op, a: Expr, b: Expr) -> Option<Expr> {
        if a == b && !self.sort(a).is_floating() {
            return Some(self.constant(op != Op::Lt));
        }
        if let Some(outcome) = self.decided_by_bounds(op, a, b) {
            return Some(self.constant(outcome));
        }
        self.compare_inside_choice(op, a, b)
            .or_else(|| self.see_through_sign(op, a, b))
            .or_else(|| self.see_through_widening(op, a, b))
            .or_else(|| (op == Op::Eq).then(|| self.simplify_equation(a, b))?)
    }

    fn decided_by_bounds(&self, op: Op, a: Expr, b: Expr) -> Option<bool> {
        let (a, b) = (self.bounds(a)?, self.bounds(b)?);
        match op {
            Op::Eq => (a.end() < b.start() || b.end() < a.start()).then_some(false),
            Op::Lt if a.end() < b.start() => Some(true),
            Op::Lt => (a.start() >= b.end()).then_some(false),
            _ if a.end() <= b.start() => Some(true),
            _ => (a.start() > b.end()).then_some(false),
        }
    }

    /// `(c ? 1 : 0) == 0` becomes `!c`.
    fn compare_inside_choice(&mut self, op: Op, a: Expr, b: Expr) -> Option<Expr> {
        let is_left = self.as_constant(b).is_some();
        let (choice, other) = if is_left { (a, b) } else { (b, a) };
        let [condition, x, y] = self.operands_of(Op::Ite, choice)?;
        [x, y, other].iter().all(|&e| self.as_constant(e).is_some()).then_some(())?;
        let [x, y] = [x, y].map(|e| self.apply(op, &if is_left { [e, other] } else { [other, e] }));
        self.apply(Op::Ite, &[condition, x?, y?])
    }

    /// `compare(x, y) < 0` becomes `x < y`, where that is the same.
    fn see_through_sign(&mut self, op: Op, a: Expr, b: Expr) -> Option<Expr> {
        let is_left = self.integer_constant(b) == Some(0);
        (is_left || self.integer_constant(a) == Some(0)).then_some(())?;
        let (three_way, &[x, y]) = self.as_application(if is_left { a } else { b })? else {
            return None;
        };
        let (low, high) = if is_left { (x, y) } else { (y, x) };
        let holds_for_nan = op != Op::Eq && is_left == (three_way == Op::CompareL);
        match (three_way, self.sort(x), op) {
            (Op::CompareL | Op::CompareG, ..) if holds_for_nan => {
                let opposite = if op == Op::Lt { Op::Le } else { Op::Lt };
                self.apply(opposite, &[high, low]).map(|opposite| self.not(opposite))
            }
            (Op::CompareL | Op::CompareG, ..)
            | (Op::Compare, Sort::Int | Sort::Long, _)
            | (Op::Compare, Sort::Str, Op::Eq)
            | (Op::Compare, Sort::Decimal, Op::Lt | Op::Le) => self.apply(op, &[low, high]),
            _ => None,
        }
    }

    /// JUnit compares two `int`s as `long`s.
    fn see_through_widening(&mut self, op: Op, a: Expr, b: Expr) -> Option<Expr> {
        let (a, b) = (self.before_widening(a)?, self.before_widening(b)?);
        self.apply(op, &[a, b])
    }

    fn before_widening(&mut self, long: Expr) -> Option<Expr> {
        if let Some(&Const::Long(value)) = self.as_constant(long) {
            return Some(self.constant(i32::try_from(value).ok()?));
        }
        let [int] = self.operands_of(Op::Convert(Sort::Long), long)?;
        (self.sort(int) == Sort::Int).then_some(int)
    }

    fn simplify_equation(&mut self, a: Expr, b: Expr) -> Option<Expr> {
        if let Some(holds) = self.as_constant(b).and_then(Const::as_bool) {
            return Some(if holds { a } else { self.not(a) });
        }
        if let Some((a, b)) = self.as_flag(a).zip(self.as_flag(b)) {
            return self.apply(Op::Eq, &[a, b]);
        }
        match (self.as_application(a)?, self.as_application(b)) {
            ((Op::Add, &[x, offset]), None)
                if self.integer_constant(offset).and(self.integer_constant(b)).is_some() =>
            {
                let rest = self.apply(Op::Sub, &[b, offset])?;
                self.apply(Op::Eq, &[x, rest])
            }
            ((Op::ToString, &[x]), Some((Op::ToString, &[y]))) if self.sort(x).is_integer() => {
                self.apply(Op::Eq, &[x, y])
            }
            _ => None,
        }
    }
}
