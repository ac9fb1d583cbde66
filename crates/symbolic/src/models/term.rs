//! The notation in which models write formulas, and the guards that operators bring with them.

use super::model::Model;
use crate::expr::{Const, Expr, Op, Sort};

/// `term!(m, Eq(Length(text), 0))` builds that expression in the model `m`, or returns `None` from
/// the enclosing function. `Convert[sort](x)` gives an operator its parameters, and `{value}` is a
/// computed constant.
macro_rules! term {
    ($m:ident, $op:ident $([$($parameter:expr),*])? (
        $($head:tt $([$($parameters:tt)*])? $(($($args:tt)*))?),*
    )) => {{
        let args = [$(term!($m, $head $([$($parameters)*])? $(($($args)*))?)),*];
        $m.op($crate::expr::Op::$op $(($($parameter),*))?, &args)?
    }};
    ($m:ident, $value:literal) => { $m.memory.exprs.constant($value) };
    ($m:ident, {$value:expr}) => {{
        let value = $value;
        $m.memory.exprs.constant(value)
    }};
    ($m:ident, $expr:ident) => { $expr };
}

/// Guards that a term is as it was in the run, and says whether it held.
macro_rules! holds {
    ($m:ident, $($term:tt)*) => {{
        let condition = term!($m, $($term)*);
        $m.holds(condition)
    }};
}

/// States what Java checks before it goes on. If that fails, the model ends and the call throws.
macro_rules! require {
    ($m:ident, $($term:tt)*) => {{
        let condition = term!($m, $($term)*);
        $m.require(condition)?
    }};
}

impl Model<'_> {
    /// Applies `op`, and requires what its Java counterpart checks.
    pub fn op(&mut self, op: Op, args: &[Expr]) -> Option<Expr> {
        match (op, args) {
            (Op::CharAt | Op::CodePointAt, &[text, index]) => {
                require!(self, And(Le(0, index), Lt(index, Length(text))));
            }
            (Op::Substring, &[text, begin, end]) => {
                let length = term!(self, Length(text));
                self.require_range(begin, end, length)?;
            }
            (Op::Repeat, &[_, count]) => require!(self, Le(0, count)),
            (Op::FromCodePoint, &[point]) => {
                require!(self, And(Le(0, point), Le(point, 0x10_FFFF)))
            }
            (Op::Parse(sort, radix), &[text]) => require!(self, Parses[sort, radix](text)),
            (
                Op::Div | Op::Rem | Op::FloorDiv | Op::FloorMod | Op::DivideToScale(_),
                &[_, by, ..],
            ) if !self.sort(by).is_floating() => {
                require!(self, Not(Eq(Compare(by, { Const::number(self.sort(by), 0)? }), 0)));
            }
            (Op::Convert(Sort::Decimal), &[number]) if self.sort(number) == Sort::Double => {
                require!(self, Le(Abs(number), { f64::MAX }));
            }
            _ => {}
        }
        self.memory.exprs.apply(op, args)
    }

    /// Requires `0 <= begin <= end <= length`.
    pub fn require_range(&mut self, begin: Expr, end: Expr, length: Expr) -> Option<()> {
        require!(self, And(And(Le(0, begin), Le(begin, end)), Le(end, length)));
        Some(())
    }

    /// A `boolean` of the JVM as a condition.
    pub fn condition(&mut self, flag: Expr) -> Option<Expr> {
        self.memory.exprs.to_condition(flag)
    }
}
