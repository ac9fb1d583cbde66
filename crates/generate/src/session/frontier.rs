//! The stagnation frontier: the goals that are next in line, each with its closest test cut down to
//! what keeps it that close.

use std::collections::BTreeSet;

use mendel_bytecode::{Goal, MemberRef};
use mendel_jvm::invoke::Wanted;

use super::rounds::Session;
use super::seed::Seed;
use crate::error::Result;
use crate::help;
use crate::lab::{self, Hint, Orders, Outcome, Trial};
use crate::obstacle::{Explainer, Obstacle};
use crate::search::minimise;
use crate::sequence::Sequence;

/// A person is waiting, and will look only at the widest dead ends before resuming.
const MOST_TRACED: usize = 40;

#[derive(Clone, Debug, Default)]
pub struct Frontier {
    /// Those behind the widest obstacle come first.
    pub targets: Vec<Target>,
    pub obstacles: Vec<Obstacle>,
    /// The lines that any test runs, the project's own included.
    pub covered_lines: BTreeSet<u32>,
}

/// An uncovered branch whose controlling branch is covered, or a method that no test has entered.
#[derive(Clone, Debug)]
pub struct Target {
    pub goal: usize,
    pub method: MemberRef,
    pub line: Option<u32>,
    /// Which of how many branches of its line it is, from 1. `None` for entering the method.
    pub branch: Option<(usize, usize)>,
    /// The line at which the code would go on.
    pub leads_to: Option<u32>,
    /// The uncovered branches that it controls, itself included.
    pub behind: usize,
    /// A position in the frontier's obstacles.
    pub obstacle: Option<usize>,
    /// The closest test, or else the outline of one.
    pub seed: Seed,
    /// Of the closest test, if there is one.
    pub statements: Option<usize>,
    pub lines: Vec<u32>,
    /// `None` if that test does not get as far as the decision.
    pub approach: Option<Approach>,
    /// Why it is no test, as the rest of a sentence about it.
    pub trouble: Option<String>,
    /// Whether a stub of the help reaches it, which no written test can have.
    pub is_stubbed: bool,
}

#[derive(Clone, Debug)]
pub struct Approach {
    /// Zero if the goal was reached.
    pub distance: f32,
    pub hint: Hint,
}

impl From<&lab::Approach> for Approach {
    fn from(approach: &lab::Approach) -> Self {
        Self { distance: approach.distance, hint: approach.hint.clone() }
    }
}

pub(super) fn lines_of(outcome: &Outcome) -> impl Iterator<Item = u32> {
    outcome.details.recording.iter().flat_map(|it| &it.lines).map(|it| it.1)
}

fn approach(outcome: &Outcome, goal: usize) -> Option<&lab::Approach> {
    outcome.approaches.iter().find(|it| it.goal == goal)
}

impl Session<'_> {
    /// Looking for obstacles can reach further goals, so the branches are best counted afterwards.
    pub fn frontier(&mut self) -> Result<Frontier> {
        let obstacles = self.obstacles()?;
        let marks = self.configured.set_apart(&self.subject.goals, &|it| self.is_covered(it));
        let goals =
            Vec::from_iter((0..marks.len()).filter(|&it| marks[it].is_none() && self.is_next(it)));
        self.invokers.load(self.subject.stage(self.site, self.subject.with_coverage.path()));
        let (duties, mut tests): (Vec<_>, Vec<_>) =
            goals.iter().map(|&it| self.closest(it)).unzip();
        let mut bars = vec![-1.0; self.subject.goals.len()];
        goals.iter().chain(&duties).for_each(|&goal| bars[goal] = f32::INFINITY);
        minimise(&mut self.invokers, &self.subject, (&mut tests, &duties), false)?;
        self.invokers.load(self.subject.stage(self.site, self.with_lines.path()));
        let outcomes = self.run_with_lines(&tests, &bars)?;

        let best = self.archive.goals.iter().flat_map(|it| &it.best);
        let mut best = Vec::from_iter(best.map(|it| it.sequence.clone()));
        best.dedup();
        let mut covered_lines =
            BTreeSet::from_iter(self.run_with_lines(&best, &[])?.iter().flat_map(lines_of));
        covered_lines.extend(&self.survey.existing.lines);

        let all = goals.into_iter().zip(&tests).zip(&outcomes);
        let mut targets = Vec::from_iter(
            all.map(|((goal, test), outcome)| self.target(goal, test, outcome, &obstacles)),
        );
        targets.sort_by_key(|it| {
            (it.obstacle.unwrap_or(usize::MAX), std::cmp::Reverse(it.behind), it.line)
        });
        Ok(Frontier { targets, obstacles, covered_lines })
    }

    fn obstacles(&mut self) -> Result<Vec<Obstacle>> {
        let mut explainer = Explainer::new(self.site, &self.subject);
        explainer.most_traced = MOST_TRACED;
        explainer.settle(&mut self.archive)?;
        explainer.obstacles(&self.archive)
    }

    fn is_next(&self, index: usize) -> bool {
        let (goals, standing) = (&self.subject.goals, &self.archive.goals[index]);
        let goal = &goals[index];
        let is_sibling = |it: &Goal| {
            it.edge.map(|it| it.from) == goal.edge.map(|it| it.from) && it.method == goal.method
        };
        !self.is_covered(index)
            && (goal.edge.is_none()
                || !standing.closest.is_empty()
                || goal.controllers.iter().any(|&it| self.is_covered(it))
                || (0..goals.len()).any(|it| is_sibling(&goals[it]) && self.is_covered(it)))
    }

    /// The goal that the test must stay close to, and the test. That is empty if there is none.
    fn closest(&self, goal: usize) -> (usize, Sequence) {
        let standing = &self.archive.goals[goal];
        let least = standing.closest.first().map(|it| it.distance);
        let closest = standing.closest.iter().filter(|it| Some(it.distance) == least);
        let own = closest.map(|it| &it.sample).min_by_key(|it| it.cost);
        let own = own.or(standing.stopped.as_ref().map(|it| &it.sample));
        let mut controllers = self.subject.goals[goal].controllers.iter();
        let found = own.map(|it| (goal, it));
        let found = found.or_else(|| {
            controllers.find_map(|&it| Some((it, self.archive.goals[it].best.as_ref()?)))
        });
        found.map_or((goal, Sequence::default()), |(duty, sample)| (duty, sample.sequence.clone()))
    }

    fn run_with_lines(&mut self, tests: &[Sequence], bars: &[f32]) -> Result<Vec<Outcome>> {
        let (catalogue, fuel) = (&self.subject.catalogue, self.subject.help.fuel());
        let orders =
            Orders { catalogue, bars, fuel, wanted: Wanted { traces: true, ..Wanted::default() } };
        self.invokers.run(&Vec::from_iter(tests.iter().map(Trial::from)), orders)
    }

    fn target(
        &self,
        index: usize,
        test: &Sequence,
        outcome: &Outcome,
        obstacles: &[Obstacle],
    ) -> Target {
        let (subject, goals) = (&self.subject, &self.subject.goals);
        let goal = &goals[index];
        let mut behind = BTreeSet::from([index]);
        for later in (index..goals.len()).filter(|&it| !self.is_covered(it)) {
            if goals[later].controllers.iter().any(|it| behind.contains(it)) {
                behind.insert(later);
            }
        }
        behind.retain(|&it| goals[it].edge.is_some());
        let blocks = |it: &Obstacle| it.branches.iter().any(|it| Some(&it.goal) == behind.first());
        let is_beside =
            |it: &&Goal| it.edge.is_some() && (&it.method, it.line) == (&goal.method, goal.line);
        let beside = |goals: &[Goal]| goals.iter().filter(is_beside).count();
        let mut methods =
            subject.api.class(&goal.method.owner).into_iter().flat_map(|it| &it.methods);
        let code = methods
            .find(|it| (&it.name, &it.descriptor) == (&goal.method.name, &goal.method.descriptor));
        let (seed, statements) = Seed::of(self.site, subject, index, test);
        Target {
            goal: index,
            method: goal.method.clone(),
            line: goal.line,
            branch: goal.edge.map(|_| (beside(&goals[..=index]), beside(goals))),
            leads_to: goal.edge.and_then(|edge| code?.instructions.get(edge.to)?.line),
            obstacle: obstacles.iter().position(blocks),
            behind: behind.len(),
            is_stubbed: self.archive.stubbed.contains(&index),
            seed,
            statements,
            lines: lines_of(outcome).collect(),
            approach: approach(outcome, index).map(Approach::from),
            trouble: help::trouble(outcome, outcome.crashed(test, &subject.catalogue)),
        }
    }
}
