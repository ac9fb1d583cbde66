//! Constraints narrow the ranges of the expressions that they compare, and the ranges are carried
//! upwards until something cannot be true.

use rustc_hash::FxHashMap;

use super::texts::cannot_spell;
use crate::expr::{Const, Expr, Exprs, Op, Sort};
use crate::solve::numbers::ordinal;
use crate::solve::problem::Problem;

/// Of an integer, of a condition as 0 or 1, or of the ordinal of a floating value that is not NaN.
type Range = (i128, i128);

const TRUE: Range = (1, 1);
const FALSE: Range = (0, 0);
const EVERYTHING: Range = (i64::MIN as i128, i64::MAX as i128);

struct Ranges<'a> {
    problem: &'a Problem<'a>,
    exprs: &'a Exprs,
    /// What holds of a node in every solution in which it has a value.
    known: FxHashMap<Expr, Range>,
    is_contradictory: bool,
}

pub fn by_ranges(problem: &Problem) -> bool {
    let known = FxHashMap::default();
    let mut ranges = Ranges { problem, exprs: problem.exprs, known, is_contradictory: false };
    // The second round uses what the first has learned.
    for _ in 0..2 {
        problem.constraints.iter().for_each(|&constraint| ranges.assume(constraint));
        for (node, op, args) in problem.applications() {
            if let Some(range) = ranges.result(node, op, args) {
                ranges.narrow(node, range);
            }
        }
    }
    ranges.is_contradictory
}

impl Ranges<'_> {
    fn range(&self, expr: Expr) -> Option<Range> {
        if self.problem.is_fixed(expr) && self.exprs.sort(expr) != Sort::Str {
            let value = self.exprs.value(expr);
            return value.as_bool().map(i128::from).or(ordinal(&value)).map(|only| (only, only));
        }
        let bounds = || self.exprs.bounds(expr).map(|b| ((*b.start()).into(), (*b.end()).into()));
        let any_truth = (self.exprs.sort(expr) == Sort::Bool).then_some((0, 1));
        self.known.get(&expr).copied().or_else(bounds).or(any_truth)
    }

    fn narrow(&mut self, expr: Expr, (low, high): Range) {
        let (least, greatest) = self.range(expr).unwrap_or(EVERYTHING);
        let (low, high) = (low.max(least), high.min(greatest));
        self.is_contradictory |= low > high;
        if low <= high {
            self.known.insert(expr, (low, high));
        }
    }

    fn assume(&mut self, constraint: Expr) {
        let (atom, holds) = match self.exprs.as_application(constraint) {
            Some((Op::Not, &[atom])) => (atom, false),
            _ => (constraint, true),
        };
        self.narrow(atom, if holds { TRUE } else { FALSE });
        let Some((op, &[a, b])) = self.exprs.as_application(atom) else { return };
        let sort = self.exprs.sort(a);
        match (op, holds) {
            // A floating comparison also fails for NaN, so its failure tells nothing.
            _ if !(sort.is_integer() || sort.is_floating() && holds) => {}
            (Op::Eq, true) => [(a, b), (b, a)].into_iter().for_each(|(a, b)| self.order(a, b, 0)),
            (Op::Eq, false) => [(a, b), (b, a)].into_iter().for_each(|(a, b)| self.differ(a, b)),
            (Op::Lt | Op::Le, true) => self.order(a, b, (op == Op::Lt).into()),
            (Op::Lt | Op::Le, false) => self.order(b, a, (op == Op::Le).into()),
            _ => {}
        }
    }

    /// `b` lies at least `margin` above `a`.
    fn order(&mut self, a: Expr, b: Expr, margin: i128) {
        let (least, greatest) = EVERYTHING;
        self.narrow(a, (least, self.range(b).map_or(greatest, |(_, high)| high) - margin));
        self.narrow(b, (self.range(a).map_or(least, |(low, _)| low) + margin, greatest));
    }

    fn differ(&mut self, a: Expr, b: Expr) {
        if let Some(((low, high), (only, same))) = self.range(a).zip(self.range(b))
            && only == same
        {
            self.narrow(a, (low + i128::from(low == only), high - i128::from(high == only)));
        }
    }

    fn result(&self, node: Expr, op: Op, args: &[Expr]) -> Option<Range> {
        if let (Op::Eq, &[a, b]) = (op, args)
            && self.exprs.sort(a) == Sort::Str
        {
            return (cannot_spell(self.problem, a, b) || cannot_spell(self.problem, b, a))
                .then_some(FALSE);
        }
        let is_plain =
            |&e: &Expr| matches!(self.exprs.sort(e), Sort::Bool | Sort::Int | Sort::Long);
        (is_plain(&node) && args.iter().all(is_plain)).then_some(())?;
        let ranges: Vec<Range> = args.iter().map(|&arg| self.range(arg)).collect::<Option<_>>()?;
        if ranges.iter().all(|(low, high)| low == high) {
            return self.exactly(op, args, &ranges);
        }
        let (low, high) = unwrapped(op, &ranges)?;
        let limit = if self.exprs.sort(node) == Sort::Int { i32::MAX.into() } else { EVERYTHING.1 };
        (-limit - 1 <= low && high <= limit).then_some((low, high))
    }

    fn exactly(&self, op: Op, args: &[Expr], ranges: &[Range]) -> Option<Range> {
        let value = |(&arg, &(only, _)): (&Expr, &Range)| {
            Const::number(self.exprs.sort(arg), only as i64).unwrap_or(Const::Bool(only == 1))
        };
        let result = op.evaluate(&args.iter().zip(ranges).map(value).collect::<Vec<_>>())?;
        result.as_bool().map(i128::from).or(ordinal(&result)).map(|only| (only, only))
    }
}

/// The range of a result, if integers did not wrap.
fn unwrapped(op: Op, ranges: &[Range]) -> Option<Range> {
    let truth = |always: bool, never: bool| (always.into(), (!never).into());
    Some(match (op, ranges) {
        (Op::Not, &[(low, high)]) => (1 - high, 1 - low),
        (Op::Neg, &[(low, high)]) => (-high, -low),
        (Op::Convert(_), &[range]) => range,
        (Op::Add, &[a, b]) => (a.0 + b.0, a.1 + b.1),
        (Op::Sub, &[a, b]) => (a.0 - b.1, a.1 - b.0),
        (Op::Mul, &[a, b]) => {
            let corners = [a.0 * b.0, a.0 * b.1, a.1 * b.0, a.1 * b.1];
            (corners.into_iter().min()?, corners.into_iter().max()?)
        }
        (Op::Div, &[a, (by, same)]) if by == same && by > 0 => (a.0 / by, a.1 / by),
        (Op::Rem, &[a, (_, by)]) if ranges[1].0 > 0 => (a.0.clamp(1 - by, 0), a.1.clamp(0, by - 1)),
        (Op::FloorMod, &[_, (low, high)]) if low > 0 => (0, high - 1),
        (Op::Min, &[a, b]) => (a.0.min(b.0), a.1.min(b.1)),
        (Op::Max, &[a, b]) => (a.0.max(b.0), a.1.max(b.1)),
        (Op::Eq, &[a, b]) => truth(false, a.1 < b.0 || b.1 < a.0),
        (Op::Lt, &[a, b]) => truth(a.1 < b.0, a.0 >= b.1),
        (Op::Le, &[a, b]) => truth(a.1 <= b.0, a.0 > b.1),
        (Op::Ite, &[TRUE, a, _] | &[FALSE, _, a]) => a,
        (Op::Ite, &[_, a, b]) => (a.0.min(b.0), a.1.max(b.1)),
        _ => return None,
    })
}
