//! The order of solutions.

use super::problem::Problem;
use crate::expr::{Assignment, Expr, Exprs, InputId, Op, Sort};

/// Whether some integer in `constraints` wraps under `solution` that did not in the recorded run.
/// `3 * x == 28` has such a solution, which suits a hash code and hardly anything else.
pub fn relies_on_overflow(exprs: &Exprs, constraints: &[Expr], solution: &Assignment) -> bool {
    overflows(exprs, &exprs.subexpressions(constraints), solution)
}

pub fn overflows(exprs: &Exprs, nodes: &[Expr], changes: &Assignment) -> bool {
    let can_wrap = |op| {
        use Op::{Add, Convert, Mul, Narrow, Neg, Sub};
        matches!(op, Add | Sub | Mul | Neg | Narrow(_) | Convert(Sort::Int))
    };
    let risky = nodes.iter().filter(|&&node| exprs.sort(node).is_integer());
    let risky = risky.filter_map(|&node| Some((node, exprs.as_application(node)?)));
    let (ops, triples): (Vec<Op>, Vec<[Expr; 3]>) = (risky.filter(|(_, (op, _))| can_wrap(*op)))
        .map(|(node, (op, args))| (op, [node, args[0], args[args.len() - 1]]))
        .unzip();
    let values = exprs.evaluate_all(triples.as_flattened(), changes);
    let new: Vec<_> = values.map(|value| value?.as_integer()).collect();
    ops.iter().zip(&triples).zip(new.chunks(3)).any(|((&op, triple), new)| {
        wraps(op, new) && !wraps(op, &triple.map(|node| exprs.value(node).as_integer()))
    })
}

fn wraps(op: Op, values: &[Option<i64>]) -> bool {
    let &[Some(result), Some(a), Some(b)] = values else { return false };
    let (a, b) = (i128::from(a), i128::from(b));
    let exact = match op {
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul => a * b,
        Op::Neg => -a,
        _ => a,
    };
    exact != result.into()
}

/// Lower is better.
pub fn rank(
    exprs: &Exprs,
    nodes: &[Expr],
    preference: &[InputId],
    changes: &Assignment,
) -> (usize, bool, Vec<usize>) {
    let changed = preference.iter().enumerate().filter(|(_, id)| changes.contains_key(id));
    (changes.len(), overflows(exprs, nodes, changes), changed.map(|(place, _)| place).collect())
}

impl Problem<'_> {
    pub fn rank(&self, changes: &Assignment) -> (usize, bool, Vec<usize>) {
        rank(self.exprs, &self.nodes, &self.free, changes)
    }

    pub fn overflows(&self, changes: &Assignment) -> bool {
        overflows(self.exprs, &self.nodes, changes)
    }

    /// The first of `solutions` that needs no overflow, or else the first.
    pub fn plainest(&self, solutions: impl IntoIterator<Item = Assignment>) -> Option<Assignment> {
        let mut first = None;
        for solution in solutions {
            if !self.overflows(&solution) {
                return Some(solution);
            }
            first.get_or_insert(solution);
        }
        first
    }
}
