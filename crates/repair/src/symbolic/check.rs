//! Where in a replayed run the test failed, and what it had done by then.

use std::ops::Range;

use mendel_java::recording::Frame;
use mendel_symbolic::run::{DecisionKind, Origin, Run, Site};

use super::roles::Role;
use super::sides::Slicer;

/// An `if` or an `assertTrue` rests on the few comparisons just before it.
const MOST_BEFORE: usize = 16;

pub struct Check {
    /// The assertion that threw; `None` if the test threw the error itself.
    pub call: Option<usize>,
    /// Which of that call's operands is the expected one, by convention.
    pub expected_operand: Option<usize>,
    /// The decisions inside that call; without one, the empty range at the path's end.
    pub decisions: Range<usize>,
    /// How many crossings had begun, that call included.
    pub crossings: usize,
}

impl Check {
    /// For a run that passes.
    pub fn at_end(run: &Run) -> Self {
        let decisions = run.path.len()..run.path.len();
        Self { call: None, expected_operand: None, decisions, crossings: run.crossings.len() }
    }

    /// `frame` is the innermost one of the failure in test code.
    pub fn find(slicer: Slicer, frame: &Frame) -> Self {
        let run = slicer.run;
        let is_here = |site: &Site| {
            site.line == frame.line
                && site.method.owner == frame.class
                && site.method.name == frame.method
        };
        let mut calls = run.crossings.iter().zip(slicer.roles).enumerate();
        let failed = calls
            .find(|(_, (call, role))| call.threw && **role == Role::Asserts && is_here(&call.site));
        failed.map_or(Self::at_end(run), |(at, (call, _))| Self {
            call: Some(at),
            expected_operand: None,
            decisions: call.decisions.clone(),
            crossings: at + 1,
        })
    }

    /// The decisions that may have made the check fail, likeliest first. Inside an assertion the
    /// comparison comes before the making of its message.
    pub fn suspects(&self, slicer: Slicer) -> [Vec<usize>; 2] {
        let path = &slicer.run.path;
        let is_branch = |at: &usize| path[*at].kind != DecisionKind::Guard;
        let before =
            (0..self.decisions.start).rev().filter(is_branch).filter(|at| compares(slicer, *at));
        [self.decisions.clone().filter(is_branch).collect(), before.take(MOST_BEFORE).collect()]
    }

    /// The assertions and the calls of main code up to and including this check. A repair must
    /// get through all of them: a test also passes if it stops short or steps aside.
    pub fn course(&self, slicer: Slicer, is_exempt: impl Fn(usize) -> bool) -> Vec<Site> {
        let run = slicer.run;
        let rests_on_a_branch = self.call.is_none_or(|at| {
            let call = &run.crossings[at];
            call.callee.name.starts_with("fail")
                || !call.operands.iter().any(|operand| operand.deep_deps.has_main())
        });
        // What follows the comparison only serves the failure's message.
        let end = match self.suspects(slicer)[1].first() {
            Some(branch) if rests_on_a_branch => {
                run.crossings.partition_point(|call| call.decisions.start <= *branch)
            }
            _ => self.crossings,
        };
        let counts = |at: &usize| match slicer.roles[*at] {
            Role::Asserts => !run.crossings[*at].callee.name.starts_with("fail"),
            role => role.is_of_main() && !is_exempt(*at),
        };
        (0..end.min(self.crossings))
            .filter(counts)
            .map(|at| run.crossings[at].site.clone())
            .collect()
    }
}

/// Whether the decision is the test's own look at a result, or is inside an `equals` that it calls.
pub fn compares(slicer: Slicer, at: usize) -> bool {
    let decision = &slicer.run.path[at];
    match decision.site.origin {
        Origin::Test => decision.operands.iter().any(|side| side.deps.has_main()),
        _ => decision.crossing.is_some_and(|call| slicer.roles[call] == Role::Compares),
    }
}

/// How many of the run's later crossings follow `course`, if it has all of that in order.
pub fn beyond(slicer: Slicer, course: &[Site], crossings: usize) -> Option<usize> {
    let calls = slicer.run.crossings[..crossings].iter().zip(slicer.roles);
    let mut steps = calls.filter(|(_, role)| **role == Role::Asserts || role.is_of_main());
    let has_all = course.iter().all(|site| steps.any(|(call, _)| call.site == *site));
    has_all.then(|| steps.filter(|(call, _)| !call.callee.name.starts_with("fail")).count())
}
