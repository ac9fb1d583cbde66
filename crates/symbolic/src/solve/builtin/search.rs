//! Makes one violated constraint true after another, going on from the most promising state.

use rustc_hash::FxHashSet;

use super::polish;
use super::steer::Steer;
use crate::expr::{Assignment, Expr, InputId};
use crate::solve::problem::{Focus, Problem};

const MOST_STEPS: usize = 24;
const MOST_PROPOSALS: usize = 16;
const MOST_SWEEPS: usize = 3;

struct State {
    changes: Assignment,
    violated: Vec<Expr>,
}

/// A solution that differs from `start` only in `inputs`.
pub fn repair(problem: &Problem, inputs: &[InputId], start: &Assignment) -> Option<Assignment> {
    let focus = problem.focus(inputs);
    let mut open = vec![State { changes: start.clone(), violated: problem.violations(start) }];
    let mut seen = FxHashSet::from_iter([start.clone()]);
    let mut fallback = None;
    for step in 0..MOST_STEPS {
        let best = (0..open.len()).min_by_key(|&n| (open[n].violated.len(), open[n].changes.len()));
        let Some(best) = best.filter(|_| !problem.is_late()) else { break };
        let state = open.remove(best);
        if state.violated.is_empty() {
            return Some(state.changes);
        }
        let mut solutions = Vec::new();
        for changes in proposals(problem, &focus, &state, step == 0) {
            if seen.insert(changes.clone()) {
                match problem.violations(&changes) {
                    violated if violated.is_empty() => solutions.push(changes),
                    violated => open.push(State { changes, violated }),
                }
            }
        }
        // A stable sort keeps the most natural of one input's values first.
        solutions.sort_by_cached_key(|solution| problem.rank(solution));
        match problem.plainest(solutions) {
            Some(solution) if !problem.overflows(&solution) => return Some(solution),
            wrapping => fallback = fallback.or(wrapping),
        }
    }
    fallback
}

fn proposals(problem: &Problem, focus: &Focus, state: &State, is_first: bool) -> Vec<Assignment> {
    let mut all = Vec::new();
    if is_first {
        all = polish::centred(problem, focus, &state.changes);
        if all.iter().any(|changes| problem.holds(changes)) {
            return all;
        }
        if state.violated.len() > 2 {
            all.push(sweep(problem, focus, state));
        }
    }
    for &constraint in state.violated.iter().take(2) {
        all.extend(satisfy(problem, focus, constraint, &state.changes));
    }
    all
}

/// Ways to make one constraint true.
pub fn satisfy(
    problem: &Problem,
    focus: &Focus,
    constraint: Expr,
    changes: &Assignment,
) -> Vec<Assignment> {
    let mut ways = Steer::new(problem, focus).reach(constraint, &true.into(), changes);
    ways.truncate(MOST_PROPOSALS * focus.inputs.len());
    ways
}

/// Mends each constraint without a look at the others, which solves thousands of independent ones,
/// such as those on the characters of a string, in linear time.
fn sweep(problem: &Problem, focus: &Focus, state: &State) -> Assignment {
    let (mut changes, mut violated) = (state.changes.clone(), state.violated.clone());
    for _ in 0..MOST_SWEEPS {
        for constraint in violated.into_iter().take_while(|_| !problem.is_late()) {
            let ways = satisfy(problem, focus, constraint, &changes);
            if let Some(way) = ways.into_iter().find(|way| problem.is_true(constraint, way)) {
                changes = way;
            }
        }
        violated = problem.violations(&changes);
    }
    changes
}
