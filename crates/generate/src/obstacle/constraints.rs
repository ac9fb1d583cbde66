//! Asks the solver for inputs that turn a branch the other way, past the loops that have summaries.

use std::time::{Duration, Instant};

use mendel_symbolic::evidence::{ClueKind, Fork, Loop};
use mendel_symbolic::expr::{Assignment, Expr, InputId, Relation};
use mendel_symbolic::run::{DecisionKind, Run};
use mendel_symbolic::solve::{Answer, Query, Solver, Why};

use super::codebase::Codebase;
use super::slice::Slice;

const QUERY_LIMIT: Duration = Duration::from_millis(400);
const LONGEST_PATH: usize = 400;
/// The search gets any shorter way by changing its strings and arrays.
const FAR: i64 = 100;

/// What came of asking for the other way.
pub(super) struct Negation {
    /// The place of the negated decision in the path.
    pub decision: usize,
    pub wanted: Expr,
    pub answer: Answer,
}

/// A loop whose counter the branch compares, and how many turns the branch needs.
pub(super) struct Shortfall {
    pub index: usize,
    pub turns: i64,
    pub solution: Option<Assignment>,
}

/// `arm` is the wanted position if the decision is a switch.
pub(super) fn negate(
    run: &mut Run,
    decision: usize,
    arm: Option<usize>,
    solver: &mut Solver,
) -> Option<Negation> {
    let taken = run.path.get(decision).filter(|it| run.is_exact(it))?;
    let wanted = match (&taken.kind, taken.condition?, arm) {
        (DecisionKind::Switch { others, .. }, _, Some(arm)) => {
            others.iter().find(|it| it.0 as usize == arm)?.1
        }
        (_, taken, _) => run.exprs.not(taken),
    };
    Some(Negation { decision, wanted, answer: ask(run, decision, wanted, None, solver) })
}

/// Keeps the first `count` decisions, apart from those inside `left` and the loops with summaries.
fn ask(run: &Run, count: usize, wanted: Expr, left: Option<&Loop>, solver: &mut Solver) -> Answer {
    let has_ended = |it: &&Loop| it.summary.is_some() && it.decisions.end <= count;
    let mut loops = Vec::from_iter(run.evidence.loops.iter().filter(has_ended).chain(left));
    let mut query = |loops: &[&Loop]| {
        let is_kept = |index: &usize| !loops.iter().any(|it| it.decisions.contains(index));
        let before =
            (0..count).filter(is_kept).map(|it| &run.path[it]).filter(|it| run.is_exact(it));
        let mut constraints = Vec::from_iter(before.filter_map(|it| it.condition));
        constraints.drain(..constraints.len().saturating_sub(LONGEST_PATH));
        constraints.push(wanted);
        let free = (0..run.inputs.len() as u32).rev().map(InputId).collect();
        solver.solve(
            &run.exprs,
            &Query { constraints, free, deadline: Instant::now() + QUERY_LIMIT, most: 1 },
        )
    };
    match query(&loops.split_off(loops.len() - usize::from(left.is_some()))) {
        answer if answer.solutions().is_empty() && !loops.is_empty() => {
            query(&[loops, Vec::from_iter(left)].concat())
        }
        answer => answer,
    }
}

/// `negation` is that of the fork's own decision, which a counter with a summary has.
pub(super) fn shortfall(
    run: &mut Run,
    fork: &Fork,
    negation: Option<&Negation>,
    solver: &mut Solver,
) -> Option<Shortfall> {
    if let Some(solution) = negation.and_then(|it| it.answer.solutions().first()) {
        let turns = |(index, it): (usize, &Loop)| {
            let turns = run.exprs.evaluate(it.summary?, solution)?.as_integer()?;
            (turns > it.turns + FAR && it.decisions.end <= fork.after).then_some((turns, index))
        };
        let (turns, index) = run.evidence.loops.iter().enumerate().filter_map(turns).max()?;
        return Some(Shortfall { index, turns, solution: Some(solution.clone()) });
    }
    let [a, b] = fork.operands.map(|it| it.concrete.as_primitive()?.as_integer());
    let gap = a?.checked_sub(b?)?.checked_abs().filter(|&gap| gap > FAR)?;
    let is_constant = |side: usize| run.deps.clues([fork.operands[side].deps]).is_empty();
    let side = (0..2).find(|&side| is_constant(1 - side) && fork.operands[side].expr.is_none())?;
    let (index, counted) =
        (counted_by(&Slice::of(run, [fork.operands[side].deps]))?, [a?, b?][side]);
    let it = run.evidence.loops[index].clone();
    (counted.abs() < [a?, b?][1 - side].abs()).then_some(())?;
    let turns = it.turns.saturating_add(gap / (counted.abs() / it.turns.max(1)).max(1) + 1);
    let solution = it.summary.and_then(|summary| {
        let least = run.exprs.constant(turns);
        let wanted = run.exprs.relate(Relation::Ge, summary, least)?;
        ask(run, it.decisions.start, wanted, Some(&it), solver).solutions().first().cloned()
    });
    Some(Shortfall { index, turns, solution })
}

/// The loop that a value counts the turns of, if it holds nothing else that a test could change.
fn counted_by(slice: &Slice) -> Option<usize> {
    let mut counted = None;
    for (_, clue) in slice.level(0) {
        match clue.kind {
            ClueKind::Counter(index) => counted = counted.or(Some(index)),
            ClueKind::Call { .. } => return None,
            ClueKind::Parameter { index: 1.., .. } => return None,
            _ => {}
        }
    }
    counted
}

/// The names of what a test passed, or else of the fields, that a loop's condition reads.
pub(super) fn bound_of(code: &Codebase, run: &Run, it: &Loop) -> Option<String> {
    let slice = Slice::of(run, [it.bound]);
    let name = |wants_parameter: bool| {
        slice.clues().find_map(|(_, clue)| match &clue.kind {
            ClueKind::Parameter { index, .. } if wants_parameter => {
                Some(code.parameter(&clue.site.method, *index).0).filter(|it| it != "this")
            }
            ClueKind::Field { field, holder: Some(_), .. } if !wants_parameter => {
                Some(field.name.clone())
            }
            _ => None,
        })
    };
    name(true).or_else(|| name(false))
}

/// In Java.
pub(super) fn spell(code: &Codebase, run: &Run, constraint: Expr) -> String {
    run.exprs.show_with(constraint, &|input| name(code, run, input))
}

pub(super) fn spell_values(code: &Codebase, run: &Run, values: &Assignment) -> String {
    let values =
        values.iter().map(|(&input, value)| format!("`{} = {value}`", name(code, run, input)));
    Vec::from_iter(values).join(", ")
}

/// That of the latest parameter to which the input was passed.
fn name(code: &Codebase, run: &Run, input: InputId) -> String {
    let passed = run.evidence.clues.iter().rev().find_map(|clue| match clue.kind {
        ClueKind::Parameter { index, value }
            if value.expr.and_then(|it| run.exprs.as_input(it)) == Some(input) =>
        {
            Some(code.parameter(&clue.site.method, index).0)
        }
        _ => None,
    });
    passed.unwrap_or_else(|| format!("x{}", input.0))
}

/// Why the solver has no values, unless that says nothing about the constraint.
pub(super) fn defeat(answer: &Answer) -> Option<String> {
    match answer {
        Answer::Unknown { why: Why::Cancelled | Why::Opaque(_), .. } => None,
        Answer::Unknown { why, z3_would_help: true } => {
            Some(format!("{why}, and Z3 is not installed"))
        }
        Answer::Unknown { why, .. } => Some(why.to_string()),
        _ => None,
    }
}
