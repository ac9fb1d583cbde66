//! Reads one failing run for solutions that are worth a run of their own.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use mendel_symbolic::expr::{Assignment, Domain, Expr, InputId};
use mendel_symbolic::run::{Decision, DecisionKind, Origin, Run};
use mendel_symbolic::solve::{Answer, Query, Solver, relies_on_overflow};

use super::check::compares;
use super::freedom::{Freedom, Liberty};
use super::hints::{Hints, Pointing};
use super::pinning::is_pinned;
use super::rank::{OTHER_BRANCH, Ranking, Solution};
use super::roles::Role;
use super::tracer::Traced;

const TIME_FOR_A_QUERY: Duration = Duration::from_secs(2);
const MOST_ANSWERS: usize = 6;
/// Of the decisions that can be turned, in each place where they are looked for.
const MOST_TARGETS: usize = 6;
const MOST_LOOKED_AT: usize = 64;
const BESIDE_RESULT: &str =
    "the literal is applied to a result of the code, so it may not be an expectation";

pub struct Suggester<'s, 'a> {
    pub freedom: &'s Freedom,
    pub ranking: &'s Ranking<'s, 'a>,
    pub solver: &'s mut Solver,
    pub deadline: Instant,
    pub z3_would_help: bool,
}

impl Suggester<'_, '_> {
    /// Solutions that go on from `so_far`, with which `traced` was run.
    pub fn suggest(&mut self, traced: &mut Traced, so_far: &Solution) -> Vec<Solution> {
        let Some(check) = traced.check() else { return Vec::new() };
        let mut found = if so_far.changes.is_empty() { self.dictated(traced) } else { Vec::new() };
        let suspects = check.suspects(traced.slicer());
        for liberties in [&[Liberty::Expected][..], &[Liberty::NewTerm], &[Liberty::BesideResult]] {
            if liberties == [Liberty::BesideResult] && !found.is_empty() {
                break;
            }
            let free = self.free(traced, liberties, so_far);
            for suspects in &suspects {
                let start = check.decisions.start;
                let turned = self.turn_some(traced, suspects, &free, start, true);
                found.extend(
                    turned.iter().map(|change| self.extended(traced, so_far, change, None)),
                );
                if !turned.is_empty() {
                    break;
                }
            }
        }
        let own = self.own_branches(traced, check.decisions.start);
        let free = self.free(traced, &[Liberty::Expected, Liberty::Steering], so_far);
        for change in self.turn_some(traced, &own, &free, 0, false) {
            found.push(self.extended(traced, so_far, &change, Some(OTHER_BRANCH)));
        }
        found.retain(|solution| !solution.changes.is_empty());
        found
    }

    /// Whether each changed literal that a check looks at is still held in place by the checks.
    pub fn loosens_nothing(&self, traced: &Traced, solution: &Solution) -> bool {
        let (run, slicer) = (&traced.run, traced.slicer());
        let is_check = |(at, decision): &(usize, &Decision)| {
            decision.kind != DecisionKind::Guard
                && (compares(slicer, *at)
                    || decision.crossing.is_some_and(|call| traced.roles[call] == Role::Asserts))
        };
        let checks = run.path.iter().enumerate().filter(is_check);
        let conditions: Vec<Expr> = checks.filter_map(|(_, decision)| decision.condition).collect();
        traced.unknowns().filter(|(_, id)| solution.changes.contains_key(id)).all(|(input, _)| {
            let own = mentioning(run, &conditions, &[input]);
            own.is_empty() || is_pinned(&run.exprs, &own, &Assignment::new(), input)
        })
    }

    /// The very edits that main code got: all together, and each by itself.
    fn dictated(&self, traced: &Traced) -> Vec<Solution> {
        let hints: &Hints = self.ranking.hints;
        let free = self.free(traced, &[Liberty::Expected, Liberty::Steering], &Solution::default());
        let edit = |input: &InputId| {
            let old = traced.recorded(*input)?;
            let new = hints.successor(&old)?;
            Some((traced.unknown(*input)?, (old, new)))
        };
        let all: BTreeMap<_, _> = free.iter().filter_map(edit).collect();
        let singles = all
            .iter()
            .take(MOST_ANSWERS)
            .map(|(id, change)| BTreeMap::from([(*id, change.clone())]));
        let sets: Vec<_> = singles.chain([all.clone()]).collect();
        let builders = &self.freedom.builders;
        sets.into_iter()
            .map(|changes| Solution { changes, doubt: None, builders: builders.clone() })
            .collect()
    }

    /// The inputs of this run that may change. Those that the change points to come first.
    fn free(&self, traced: &Traced, liberties: &[Liberty], so_far: &Solution) -> Vec<InputId> {
        let is_free = |(_, id): &(InputId, usize)| {
            let liberty = self.freedom.of(*id, !so_far.changes.is_empty());
            liberty.is_some_and(|liberty| liberties.contains(&liberty))
        };
        let mut free: Vec<InputId> =
            traced.unknowns().filter(is_free).map(|(input, _)| input).collect();
        free.sort_by_cached_key(|input| {
            let old = traced.recorded(*input);
            let pointing = traced
                .unknown(*input)
                .zip(old)
                .map(|(id, old)| self.ranking.pointing(id, &old, &old));
            std::cmp::Reverse(pointing)
        });
        free
    }

    /// The decisions of the expectation's own code, latest first.
    fn own_branches(&self, traced: &Traced, before: usize) -> Vec<usize> {
        let is_own = |at: &usize| {
            let decision = &traced.run.path[*at];
            let is_building = decision.crossing.is_some_and(|call| {
                self.freedom.building_sites.contains(&traced.run.crossings[call].site)
            });
            decision.kind != DecisionKind::Guard
                && (is_building
                    || (decision.site.origin == Origin::Test && !compares(traced.slicer(), *at)))
        };
        (0..before).rev().filter(is_own).collect()
    }

    /// Assignments that each turn one of `targets`. The path before it is kept if it can be,
    /// except from `check_start` on: a check may have tried other ways to hold before this one.
    fn turn_some(
        &mut self,
        traced: &mut Traced,
        targets: &[usize],
        free: &[InputId],
        check_start: usize,
        must_pin: bool,
    ) -> Vec<Assignment> {
        let run = &mut traced.run;
        let conditions: Vec<Expr> =
            run.path.iter().filter_map(|decision| decision.condition).collect();
        let relevant = BTreeSet::from_iter(mentioning(run, &conditions, free));
        let condition_at =
            |run: &Run, at: usize| run.path[at].condition.filter(|c| relevant.contains(c));
        let targets: Vec<usize> =
            targets.iter().copied().filter(|at| condition_at(run, *at).is_some()).collect();
        let (mut found, mut turned, mut seen) = (Vec::new(), 0, BTreeSet::new());
        for at in targets.into_iter().take(MOST_LOOKED_AT) {
            let is_kept = |earlier: &usize| {
                !must_pin
                    || *earlier < check_start
                    || run.path[*earlier].kind == DecisionKind::Guard
            };
            let kept: BTreeSet<Expr> =
                (0..at).filter(is_kept).filter_map(|earlier| condition_at(run, earlier)).collect();
            let before = found.len();
            for goal in other_ways(run, at).into_iter().filter(|goal| seen.insert(*goal)) {
                let mut answers = self.solve(run, goal, &kept, free);
                if answers.is_empty() && !kept.is_empty() {
                    answers = self.solve(run, goal, &BTreeSet::new(), free);
                }
                let is_exact = |answer: &Assignment| {
                    answer.keys().all(|input| is_pinned(&run.exprs, &[goal], answer, *input))
                };
                found.extend(answers.into_iter().filter(|answer| !must_pin || is_exact(answer)));
            }
            turned += usize::from(found.len() > before);
            if turned == MOST_TARGETS || Instant::now() >= self.deadline {
                break;
            }
        }
        found
    }

    fn solve(
        &mut self,
        run: &Run,
        goal: Expr,
        kept: &BTreeSet<Expr>,
        free: &[InputId],
    ) -> Vec<Assignment> {
        let query = Query {
            constraints: kept.iter().copied().chain([goal]).collect(),
            free: free.to_vec(),
            deadline: self.deadline.min(Instant::now() + TIME_FOR_A_QUERY),
            most: MOST_ANSWERS,
        };
        let answer = self.solver.solve(&run.exprs, &query);
        tracing::debug!(goal = run.exprs.show(goal), kept = kept.len(), ?answer, "solved");
        match answer {
            Answer::Solutions(mut solutions) => {
                solutions.retain(|found| !relies_on_overflow(&run.exprs, &[goal], found));
                return solutions;
            }
            Answer::Unknown { z3_would_help, .. } => self.z3_would_help |= z3_would_help,
            Answer::Unsatisfiable => {}
        }
        Vec::new()
    }

    fn extended(
        &self,
        traced: &Traced,
        so_far: &Solution,
        change: &Assignment,
        doubt: Option<&'static str>,
    ) -> Solution {
        let mut solution = Solution { builders: self.freedom.builders.clone(), ..so_far.clone() };
        for (input, value) in change {
            let known = traced.run.exprs.input(*input);
            let values = traced.recorded(*input).zip(traced.value(*input, value));
            let Some((id, (present, new))) = traced.unknown(*input).zip(values) else {
                return Solution::default();
            };
            let old = solution.changes.remove(&id).map_or(present, |(old, _)| old);
            let is_plain = self.ranking.pointing(id, &old, &new) > Pointing::Not
                || self.freedom.is_named_by_user;
            let is_beside_result = self.freedom.of(id, true) == Some(Liberty::BesideResult);
            // A flag has no other value than its opposite.
            let steers = doubt.filter(|_| known.domain != Domain::Boolean || !is_plain);
            let own = steers.or((is_beside_result && !is_plain).then_some(BESIDE_RESULT));
            solution.doubt = solution.doubt.or(own);
            solution.changes.extend((old != new).then_some((id, (old, new))));
        }
        solution
    }
}

/// The conditions under which the decision goes otherwise than it did.
fn other_ways(run: &mut Run, at: usize) -> Vec<Expr> {
    match (&run.path[at].kind, run.path[at].condition) {
        (DecisionKind::Switch { others, .. }, _) => {
            others.iter().map(|(_, condition)| *condition).collect()
        }
        (_, Some(condition)) => vec![run.exprs.not(condition)],
        _ => Vec::new(),
    }
}

/// Those of the conditions that have one of these inputs in them, found in one pass.
fn mentioning(run: &Run, conditions: &[Expr], inputs: &[InputId]) -> Vec<Expr> {
    let mut tainted: BTreeSet<Expr> =
        inputs.iter().filter_map(|input| run.exprs.input_expr(*input)).collect();
    for expr in run.exprs.subexpressions(conditions) {
        if run.exprs.args(expr).iter().any(|argument| tainted.contains(argument)) {
            tainted.insert(expr);
        }
    }
    conditions.iter().copied().filter(|condition| tainted.contains(condition)).collect()
}
