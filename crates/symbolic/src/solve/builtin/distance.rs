//! Branch distance: how far the constraints are from holding. It is 0 only when they hold.

use rustc_hash::FxHashMap;

use crate::expr::{Assignment, Const, Expr, Op};
use crate::solve::inverse::changed_middle;
use crate::solve::numbers::gap;
use crate::solve::problem::Problem;

/// Of a condition that has no value. It is above the logarithm of any number.
const FAR: f64 = 1000.0;

pub struct Distance<'a> {
    problem: &'a Problem<'a>,
    /// The conditions, and what they compare; arguments before their users.
    watched: Vec<Expr>,
}

/// How far a condition is from being false, and from being true.
type Pair = [f64; 2];

impl<'a> Distance<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        let compared = problem.applications().filter(|(_, op, _)| is_logical(*op));
        let mut watched = problem.constraints.clone();
        watched.extend(compared.flat_map(|(_, _, args)| args));
        watched.sort_unstable();
        watched.dedup();
        Self { problem, watched }
    }

    pub fn at(&self, changes: &Assignment) -> f64 {
        let exprs = self.problem.exprs;
        let mut values = FxHashMap::default();
        let mut pairs: FxHashMap<Expr, Pair> = FxHashMap::default();
        for (&node, value) in self.watched.iter().zip(exprs.evaluate_all(&self.watched, changes)) {
            if let Some(Const::Bool(holds)) = value {
                let pair = |arg| pairs.get(arg).copied().unwrap_or([FAR; 2]);
                let value = |arg| values.get(arg).and_then(Option::as_ref);
                let to_flip = match exprs.as_application(node) {
                    Some((Op::Not, [a])) => pair(a)[usize::from(holds)],
                    Some((op @ (Op::And | Op::Or), [a, b])) => {
                        let (a, b) = (pair(a)[usize::from(!holds)], pair(b)[usize::from(!holds)]);
                        if holds == (op == Op::And) { a.min(b) } else { a + b }
                    }
                    Some((Op::Eq | Op::Lt | Op::Le, [a, b])) => apart(value(a), value(b)),
                    _ => 1.0,
                };
                pairs.insert(node, if holds { [to_flip, 0.0] } else { [0.0, to_flip] });
            }
            values.insert(node, value);
        }
        let to_true = |constraint| pairs.get(constraint).map_or(FAR, |pair| pair[1]);
        self.problem.constraints.iter().map(to_true).sum()
    }
}

fn is_logical(op: Op) -> bool {
    matches!(op, Op::Not | Op::And | Op::Or | Op::Eq | Op::Lt | Op::Le)
}

/// Logarithmic, so that a comparison of large numbers does not drown the others.
fn apart(a: Option<&Const>, b: Option<&Const>) -> f64 {
    let size = match a.zip(b) {
        Some((Const::Str(a), Const::Str(b))) => {
            let (a, b) = changed_middle(a, b);
            Some((a.len() + b.len()) as f64)
        }
        pair => pair.and_then(|(a, b)| gap(a, b)),
    };
    size.filter(|size| size.is_finite()).map_or(FAR, |size| size.abs().ln_1p() + f64::EPSILON)
}
