//! Asks the solver for values that make a decision of a run go the other way.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use mendel_symbolic::expr::{Assignment, Expr, InputId};
use mendel_symbolic::run::{DecisionKind, Run};
use mendel_symbolic::solve::{Answer, Query, Solver, relies_on_overflow};

use super::pinning::{is_pinned, mentioning};

const TIME_FOR_A_QUERY: Duration = Duration::from_secs(2);
const MOST_ANSWERS: usize = 6;
const MOST_TURNED: usize = 6;
const MOST_LOOKED_AT: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// A comparison that is to hold. The decisions from `start` on need not stay as they were,
    /// since a check may try exact equality before its tolerance.
    Check { start: usize },
    /// A branch of the code that computes the expectation.
    OtherBranch,
}

pub struct Turner {
    solver: Solver,
    deadline: Instant,
    pub z3_would_help: bool,
    pub ran_out_of_time: bool,
}

impl Turner {
    pub fn new(solver: Solver, deadline: Instant) -> Self {
        Self { solver, deadline, z3_would_help: false, ran_out_of_time: false }
    }

    /// Assignments that each turn one of `targets`. The path before it is kept if it can be.
    pub fn turn(
        &mut self,
        run: &mut Run,
        targets: &[usize],
        free: &[InputId],
        aim: Aim,
    ) -> Vec<Assignment> {
        let conditions = Vec::from_iter(run.path.iter().filter_map(|decision| decision.condition));
        let relevant = BTreeSet::from_iter(mentioning(&run.exprs, &conditions, free));
        let condition_at =
            |run: &Run, at: usize| run.path[at].condition.filter(|it| relevant.contains(it));
        let targets =
            Vec::from_iter(targets.iter().copied().filter(|at| condition_at(run, *at).is_some()));
        let (mut found, mut turned, mut seen) = (Vec::new(), 0, BTreeSet::new());
        for at in targets.into_iter().take(MOST_LOOKED_AT) {
            let is_kept = |earlier: &usize| match aim {
                Aim::Check { start } => {
                    *earlier < start || run.path[*earlier].kind == DecisionKind::Guard
                }
                Aim::OtherBranch => true,
            };
            let kept =
                (0..at).filter(is_kept).filter_map(|earlier| condition_at(run, earlier)).collect();
            let before = found.len();
            for goal in other_ways(run, at).into_iter().filter(|goal| seen.insert(*goal)) {
                found.extend(self.reach(run, goal, &kept, free, aim));
            }
            turned += usize::from(found.len() > before);
            if turned == MOST_TURNED || Instant::now() >= self.deadline {
                break;
            }
        }
        found
    }

    fn reach(
        &mut self,
        run: &Run,
        goal: Expr,
        kept: &BTreeSet<Expr>,
        free: &[InputId],
        aim: Aim,
    ) -> Vec<Assignment> {
        let mut answers = self.solve(run, goal, kept, free);
        if answers.is_empty() && !kept.is_empty() {
            answers = self.solve(run, goal, &BTreeSet::new(), free);
        }
        let is_exact = |answer: &Assignment| {
            answer.keys().all(|input| is_pinned(&run.exprs, &[goal], answer, *input))
        };
        answers.retain(|answer| aim == Aim::OtherBranch || is_exact(answer));
        answers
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
        self.ran_out_of_time |= Instant::now() >= query.deadline;
        self.z3_would_help |= matches!(answer, Answer::Unknown { z3_would_help: true, .. });
        let is_plain = |found: &&Assignment| !relies_on_overflow(&run.exprs, &[goal], found);
        answer.solutions().iter().filter(is_plain).cloned().collect()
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
