//! Appends the calls that could be asserted, and finds out which results are the same every time.

use fastrand::Rng;

use super::bench::{Bench, ELSEWHERE};
use crate::catalogue::{Catalogue, Shape};
use crate::error::Result;
use crate::lab::{Ending, Outcome};
use crate::sequence::{Expr, Name, Sequence, Statement};

const MOST_OBSERVERS: usize = 30;
const MOST_THROWING_OBSERVERS: usize = 10;
const RUNS_PER_PLACE: usize = 6;

#[derive(Clone, Debug)]
pub(super) struct Observed {
    pub sequence: Sequence,
    /// The position of the call that the test is about. Only observers follow.
    pub focus: usize,
    pub outcome: Outcome,
    /// For each statement that returns, whether its result differed between runs.
    pub varies: Vec<bool>,
}

/// Leaves out the sequences that are no tests, and the observers that throw.
pub(super) fn observe(
    bench: &mut Bench,
    sequences: impl IntoIterator<Item = Sequence>,
) -> Result<Vec<Observed>> {
    let catalogue = bench.catalogue;
    let mut pending = Vec::from_iter(
        sequences
            .into_iter()
            .filter(|it| !it.is_empty())
            .map(|it| with_observers(it, catalogue))
            .enumerate(),
    );
    let mut done = Vec::new();
    for round in 0..=MOST_THROWING_OBSERVERS {
        let outcomes = bench.digest(pending.iter().map(|it| &it.1.0))?;
        for ((index, (mut sequence, focus)), outcome) in
            std::mem::take(&mut pending).into_iter().zip(outcomes)
        {
            if outcome.ending != Ending::Returned
                && (focus + 1..sequence.len()).contains(&outcome.completed)
            {
                let end = if round + 1 < MOST_THROWING_OBSERVERS {
                    outcome.completed + 1
                } else {
                    sequence.len()
                };
                sequence.statements.drain(outcome.completed..end);
                pending.push((index, (sequence, focus)));
                continue;
            }
            sequence.statements.truncate(outcome.completed.saturating_add(1).max(focus + 1));
            if outcome.is_test(&sequence, catalogue) {
                done.push((
                    index,
                    Observed { varies: vec![false; outcome.completed], sequence, focus, outcome },
                ));
            }
        }
    }
    done.sort_by_key(|it| it.0);
    Ok(done.into_iter().map(|it| it.1).collect())
}

/// Also returns the position of what was its last statement.
pub(crate) fn with_observers(mut sequence: Sequence, catalogue: &Catalogue) -> (Sequence, usize) {
    name_arrays(&mut sequence, catalogue);
    let focus = sequence.len() - 1;
    // The result first, then what the call was given, then what those were made from.
    let mut watched: Vec<Name> = vec![sequence.statements[focus].name];
    let mut next = 0;
    while let Some(position) = watched.get(next).and_then(|&name| sequence.position_of(name)) {
        sequence.statements[position].expr.visit(&mut |part| match part {
            Expr::Variable(name) if !watched.contains(name) => watched.push(*name),
            _ => {}
        });
        next += 1;
    }
    for name in watched {
        let Some(position) = sequence.position_of(name) else { continue };
        let Statement { of, ref expr, .. } = sequence.statements[position];
        if position == focus && expr.call().is_some_and(|call| catalogue.is_fluent(call)) {
            continue;
        }
        if matches!(catalogue[of].shape, Shape::Array(_)) && position < focus {
            sequence.statements.push(Statement {
                name: sequence.unused_name(),
                of,
                expr: Expr::Variable(name),
            });
        }
        for &call in &catalogue[of].observers {
            let repeats_focus =
                sequence.statements[focus].expr == Expr::Call(call, vec![Expr::Variable(name)]);
            if !repeats_focus {
                sequence.push_call(call, vec![Expr::Variable(name)], catalogue);
            }
        }
    }
    sequence.statements.truncate(focus + 1 + MOST_OBSERVERS);
    (sequence, focus)
}

/// An array that the last call may fill needs a name to be looked at afterwards.
fn name_arrays(sequence: &mut Sequence, catalogue: &Catalogue) {
    let Some(mut last) = sequence.statements.pop() else { return };
    let mut name = sequence.unused_name().max(last.name + 1);
    if let Expr::Call(call, operands) = &mut last.expr {
        for (operand, &of) in operands.iter_mut().zip(&catalogue[*call].operands) {
            if matches!(operand, Expr::Array(..))
                && matches!(catalogue[of].shape, Shape::Array(_))
                && !operand.operands().is_empty()
            {
                sequence.statements.push(Statement {
                    name,
                    of,
                    expr: std::mem::replace(operand, Expr::Variable(name)),
                });
                name += 1;
            }
        }
    }
    sequence.statements.push(last);
}

/// Runs the tests again and again: in other orders and class loaders, at other times and places.
/// Returns for each whether it always ended in the same way.
pub(super) fn find_variation(bench: &mut Bench, tests: &mut [Observed]) -> Result<Vec<bool>> {
    let mut random = Rng::with_seed(bench.site.job.options.seed);
    let mut is_steady = vec![true; tests.len()];
    for (turn, place) in ELSEWHERE.map(Some).into_iter().chain([None]).enumerate() {
        bench.reload(place);
        let mut order = Vec::new();
        for run in 0..RUNS_PER_PLACE {
            let mut all = Vec::from_iter((0..tests.len()).rev());
            if turn + run > 0 {
                random.shuffle(&mut all);
            }
            order.extend(all);
        }
        let outcomes = bench.digest(order.iter().map(|&index| &tests[index].sequence))?;
        let mut random_runs = vec![0; tests.len()];
        for (index, outcome) in order.into_iter().zip(outcomes) {
            random_runs[index] += usize::from(outcome.first_random.is_some());
            // Equal results of a random source are luck. Reading one once is a class initialiser.
            let is_random = random_runs[index] > RUNS_PER_PLACE / 2;
            is_steady[index] &= tests[index].compare(&outcome, is_random);
        }
    }
    Ok(is_steady)
}

impl Observed {
    /// Notes the results that differ in another run, and returns whether that ended alike.
    pub fn compare(&mut self, other: &Outcome, is_random: bool) -> bool {
        for (position, varies) in self.varies.iter_mut().enumerate() {
            let (own, theirs) = (self.outcome.digests.get(position), other.digests.get(position));
            let is_luck = is_random && other.first_random.is_some_and(|first| first <= position);
            *varies |= own != theirs || (is_luck && own != Some(&1));
        }
        let reach = |it: &Outcome| it.completed.min(self.focus + 1);
        reach(other) == reach(&self.outcome)
            && (self.outcome.completed > self.focus || other.ending == self.outcome.ending)
    }
}
