//! The built-in methods in the order of their cost.

use super::scan::{self, Exhausted};
use super::{climb, linear, polish, search};
use crate::expr::{Assignment, InputId};
use crate::solve::problem::Problem;

/// How many inputs are tried with the methods that evaluate blindly.
const MOST_SCANNED: usize = 8;

/// Polished solutions, which may be none; `None` if it is proved that there are none.
pub fn solve(problem: &Problem, most: usize) -> Option<Vec<Assignment>> {
    let suspects = problem.suspects();
    let unchanged = Assignment::new();
    let mut found =
        one_by_one(problem, &suspects, most, |input| search::repair(problem, &[input], &unchanged));
    if found.is_empty() {
        let few = &suspects[..suspects.len().min(MOST_SCANNED)];
        found = one_by_one(problem, few, most, |input| scan::nearby(problem, input));
    }
    if found.is_empty() && problem.free.len() > 1 {
        found.extend(
            search::repair(problem, &problem.free, &unchanged).or_else(|| linear::solve(problem)),
        );
    }
    if found.is_empty() {
        match scan::everything(problem) {
            Exhausted::Found(solution) => found.push(solution),
            Exhausted::Nothing => return None,
            Exhausted::Undecided => found.extend(climb::climb(problem)),
        }
    }
    Some(found.into_iter().map(|solution| polish::polish(problem, solution)).collect())
}

/// Solutions that change one input each, until there are enough that need no overflow.
fn one_by_one(
    problem: &Problem,
    inputs: &[InputId],
    most: usize,
    solve: impl Fn(InputId) -> Option<Assignment>,
) -> Vec<Assignment> {
    let (mut found, mut plain) = (Vec::new(), 0);
    for &input in inputs {
        if plain == most || problem.is_late() {
            break;
        }
        if let Some(solution) = solve(input) {
            plain += usize::from(!problem.overflows(&solution));
            found.push(solution);
        }
    }
    found
}
