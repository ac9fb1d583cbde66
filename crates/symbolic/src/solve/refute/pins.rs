//! An equation that gives an input its value decides every constraint on that input alone.

use crate::expr::{Assignment, Const, Expr, InputId, Op};
use crate::solve::problem::Problem;

pub fn by_substitution(problem: &Problem) -> bool {
    let pins: Assignment = problem.constraints.iter().filter_map(|&c| pin(problem, c)).collect();
    if pins.is_empty() {
        return false;
    }
    let loose: Vec<_> = problem.free.iter().copied().filter(|id| !pins.contains_key(id)).collect();
    let loose = problem.focus(&loose);
    let decided: Vec<_> =
        problem.constraints.iter().copied().filter(|&c| !loose.moves(c)).collect();
    problem.exprs.evaluate_all(&decided, &pins).any(|value| value == Some(false.into()))
}

fn pin(problem: &Problem, constraint: Expr) -> Option<(InputId, Const)> {
    let (Op::Eq, &[a, b]) = problem.exprs.as_application(constraint)? else { return None };
    let (input, fixed) = [(a, b), (b, a)].into_iter().find(|&(_, side)| problem.is_fixed(side))?;
    let value = problem.exprs.value(fixed);
    // Two values equal zero.
    (value.as_floating() != Some(0.0)).then_some((problem.exprs.as_input(input)?, value))
}
