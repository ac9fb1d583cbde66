//! Solves several linear equations over whole numbers together, where mending one breaks another.

use crate::expr::{Assignment, Const, Expr, InputId, Op};
use crate::solve::problem::Problem;

const MOST_INPUTS: usize = 12;
const MOST_REDUCTIONS: usize = 16;

/// A change to each of the inputs.
type Vector = Vec<i128>;

/// Coefficients are measured and not derived, so the result is checked like any guess.
pub fn solve(problem: &Problem) -> Option<Assignment> {
    let is_whole = |input: &InputId| problem.exprs.input(*input).sort.is_integer();
    let inputs = Vec::from_iter(problem.free.iter().copied().filter(is_whole).take(MOST_INPUTS));
    let unit = |index| Vector::from_iter((0..inputs.len()).map(|it| i128::from(it == index)));
    // All solutions of the equations so far are `change` plus any multiples of the `directions`.
    let mut change = vec![0; inputs.len()];
    let mut directions = Vec::from_iter((0..inputs.len()).map(unit));
    for sides in problem.constraints.iter().filter_map(|&it| problem.exprs.operands_of(Op::Eq, it))
    {
        let gap = |change: &Vector| gap(problem, sides, &changed(problem, &inputs, change)?);
        let Some(now) = gap(&vec![0; inputs.len()]) else { continue };
        let slopes = (0..inputs.len()).map(|index| Some(gap(&unit(index))? - now));
        let slopes: Vector = slopes.collect::<Option<_>>()?;
        if let Some((direction, slope)) = isolate(&mut directions, &slopes)? {
            let missing = now.checked_add(dot(&slopes, &change)?)?;
            change = plus(&change, -missing / slope, &direction)?;
        }
    }
    for direction in directions.iter().cycle().take(MOST_REDUCTIONS * directions.len()) {
        let times = dot(&change, direction)?.checked_div(dot(direction, direction)?)?;
        change = plus(&change, -times, direction)?;
    }
    changed(problem, &inputs, &change).filter(|it| problem.holds(it))
}

/// Combines the directions by Euclid's algorithm until at most one changes the equation, and takes
/// that one out, with its slope.
fn isolate(directions: &mut Vec<Vector>, slopes: &Vector) -> Option<Option<(Vector, i128)>> {
    loop {
        let all: Vector = directions.iter().map(|it| dot(it, slopes)).collect::<Option<_>>()?;
        let mut moving = Vec::from_iter((0..all.len()).filter(|&it| all[it] != 0));
        moving.sort_by_key(|&it| all[it].unsigned_abs());
        match moving[..] {
            [] => return Some(None),
            [only] => return Some(Some((directions.remove(only), all[only]))),
            [least, other, ..] => {
                let times = all[other] / all[least];
                directions[other] = plus(&directions[other], -times, &directions[least])?;
            }
        }
    }
}

fn gap(problem: &Problem, sides: [Expr; 2], changes: &Assignment) -> Option<i128> {
    let [a, b] = sides.map(|side| problem.value(side, changes)?.as_integer());
    Some(i128::from(a?) - i128::from(b?))
}

fn changed(problem: &Problem, inputs: &[InputId], change: &Vector) -> Option<Assignment> {
    inputs.iter().zip(change).try_fold(Assignment::new(), |changes, (&id, by)| {
        let input = problem.exprs.input(id);
        let value = i64::try_from(by.checked_add(input.value.as_integer()?.into())?).ok()?;
        Some(problem.with(&changes, id, Const::number(input.sort, value)?))
    })
}

fn dot(a: &Vector, b: &Vector) -> Option<i128> {
    a.iter().zip(b).try_fold(0_i128, |sum, (a, b)| sum.checked_add(a.checked_mul(*b)?))
}

fn plus(start: &Vector, times: i128, step: &Vector) -> Option<Vector> {
    start.iter().zip(step).map(|(a, b)| a.checked_add(times.checked_mul(*b)?)).collect()
}
