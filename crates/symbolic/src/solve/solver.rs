//! Takes a query through the solver's stages, cheapest first, and ranks what they find.

use mendel_project::{Cancel, Z3};
use rustc_hash::FxHashSet;

use super::problem::{Limit, Problem};
use super::query::{Answer, Query, Why};
use super::smt::{self, Driver};
use super::{builtin, rank, refute, slice};
use crate::expr::{Assignment, Const, Exprs, InputId};

/// Keep one for many queries: it starts Z3 when first needed, and ends it when dropped.
pub struct Solver {
    z3: Option<Driver>,
    cancel: Cancel,
}

impl Solver {
    pub fn new(z3: Option<Z3>, cancel: Cancel) -> Self {
        Self { z3: z3.map(Driver::new), cancel }
    }

    pub fn solve(&mut self, exprs: &Exprs, query: &Query) -> Answer {
        let cancel = self.cancel.clone();
        let limit = Limit { deadline: query.deadline, cancel: &cancel };
        let problems = slice::slice(exprs, query, limit);
        let is_refuted = |p: &Problem| refute::by_ranges(p) || refute::by_substitution(p);
        let Some(mut problems) = problems.filter(|all| !all.iter().any(is_refuted)) else {
            return Answer::Unsatisfiable;
        };
        let most = query.most.max(1);
        let (mut choices, mut unknown) = (Vec::new(), None);
        for problem in &mut problems {
            match self.solve_one(problem, most) {
                Answer::Solutions(solutions) => choices.push(solutions),
                Answer::Unsatisfiable => return Answer::Unsatisfiable,
                // Another problem may still turn out to have no solution.
                answer @ Answer::Unknown { .. } => unknown = unknown.or(Some(answer)),
            }
        }
        unknown.unwrap_or_else(|| {
            let nodes: Vec<_> = problems.iter().flat_map(|p| &p.nodes).copied().collect();
            let mut solutions = combinations(&choices, most);
            solutions.sort_by_cached_key(|s| rank::rank(exprs, &nodes, &query.free, s));
            solutions.truncate(most);
            Answer::Solutions(solutions)
        })
    }

    fn solve_one(&mut self, problem: &mut Problem, most: usize) -> Answer {
        let whole = problem.limit;
        if self.z3.is_some() {
            problem.limit = whole.halved();
        }
        let found = builtin::solve(problem, most);
        problem.limit = whole;
        let found = match (found, &mut self.z3) {
            (Some(none), Some(z3)) if none.is_empty() => z3.solve(problem, most),
            (found, _) => Ok(found),
        };
        let why = match found.map(|found| found.map(|solutions| checked(problem, solutions))) {
            Ok(None) => return Answer::Unsatisfiable,
            Ok(Some(solutions)) if !solutions.is_empty() => return Answer::Solutions(solutions),
            Ok(Some(_)) => whole.reached().or_else(|| problem.obstacle().map(Why::Opaque)),
            Err(why) => Some(why),
        };
        let why = why.unwrap_or(Why::TooHard);
        let is_stuck = matches!(why, Why::TooHard | Why::Opaque(_));
        let z3_would_help = self.z3.is_none() && is_stuck && smt::could_help(problem);
        Answer::Unknown { why, z3_would_help }
    }
}

/// Whichever stage found them, only solutions that evaluation confirms get out.
fn checked(problem: &Problem, mut solutions: Vec<Assignment>) -> Vec<Assignment> {
    let is_allowed = |(id, value): (&InputId, &Const)| {
        problem.free.contains(id) && problem.exprs.input(*id).domain.contains(value)
    };
    solutions.retain(|solution| solution.iter().all(is_allowed) && problem.holds(solution));
    if solutions.iter().any(|solution| !problem.overflows(solution)) {
        solutions.retain(|solution| !problem.overflows(solution));
    }
    solutions.sort_by_cached_key(|solution| problem.rank(solution));
    let mut seen = FxHashSet::default();
    solutions.retain(|solution| seen.insert(solution.keys().copied().collect::<Vec<_>>()));
    solutions
}

/// The best choice for every problem, and the ways to depart from it in one problem.
fn combinations(choices: &[Vec<Assignment>], most: usize) -> Vec<Assignment> {
    let combined = |departure: Option<(usize, usize)>| {
        let choice = |n| departure.filter(|&(problem, _)| problem == n).map_or(0, |(_, k)| k);
        choices.iter().enumerate().flat_map(|(n, all)| all[choice(n)].clone()).collect()
    };
    let departures = (choices.iter().enumerate())
        .flat_map(|(problem, all)| (1..all.len().min(most)).map(move |k| Some((problem, k))));
    [None].into_iter().chain(departures).map(combined).collect()
}
