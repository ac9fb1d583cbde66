//! A whole search with the help that changes its course: probed dependencies, whose branches are
//! followed like goals, and stubs, which get a second search on a copy of the class.

use std::sync::Arc;
use std::time::Instant;

use fastrand::Rng;
use mendel_jvm::invoke::Stage;
use tempfile::TempDir;

use super::archive::{Archive, Candidate};
use super::engine::{Limits, Search};
use super::fallback::Fallback;
use super::pick;
use crate::catalogue::Catalogue;
use crate::error::Result;
use crate::lab::{Invokers, Outcome};
use crate::sequence::Sequence;

/// The search with stubs ends after so many sequences without a gain.
const STUBBED_STALL: usize = 12_000;

impl Search<'_> {
    /// Returns whether time or the user cut the search short.
    pub fn run(
        &mut self,
        invokers: &mut Invokers,
        fallback: &mut Fallback,
        limits: &Limits,
    ) -> Result<bool> {
        self.run_until(invokers, fallback, limits, &mut |_| false)
    }

    /// `is_enough` is asked after each batch.
    pub fn run_until(
        &mut self,
        invokers: &mut Invokers,
        fallback: &mut Fallback,
        limits: &Limits,
        is_enough: &mut dyn FnMut(&Archive) -> bool,
    ) -> Result<bool> {
        let help = &self.subject.help;
        let plain = invokers.stage().clone();
        if let Some(folder) = &help.with_guides {
            invokers
                .load(Stage { goals: plain.goals + help.guides.len(), ..ahead(folder, &plain) });
        }
        let time = limits.deadline.saturating_duration_since(Instant::now());
        let for_stubs = time / 5 * u32::from(help.with_stubs.is_some());
        let first = Limits { deadline: limits.deadline - for_stubs, ..*limits };
        let mut is_cut = self.evolve(invokers, Some(fallback), &first, is_enough)?;
        if let Some(folder) = help.with_stubs.as_ref().filter(|_| !self.missed().is_empty()) {
            invokers.load(ahead(folder, &plain));
            is_cut |= self.try_stubs(invokers, limits)?;
        }
        if help.with_guides.is_some() || help.with_stubs.is_some() {
            invokers.load(plain);
        }
        Ok(is_cut)
    }

    fn missed(&self) -> Vec<usize> {
        let is_missed =
            |&it: &usize| self.subject.wanted[it] && self.archive.goals[it].best.is_none();
        (0..self.archive.goals.len()).filter(is_missed).collect()
    }

    fn try_stubs(&mut self, invokers: &mut Invokers, limits: &Limits) -> Result<bool> {
        let mut stubbed = Search::new(self.subject, self.random.u64(..));
        stubbed.start_from(self.archive.findings());
        let mut has_stalled = |it: &Archive| it.sequences_run > it.last_gain + STUBBED_STALL;
        let is_cut = stubbed.evolve(invokers, None, limits, &mut has_stalled)?;
        let missed = self.missed().into_iter();
        self.archive.stubbed =
            missed.filter(|&it| stubbed.archive.goals[it].best.is_some()).collect();
        Ok(is_cut)
    }
}

fn ahead(folder: &TempDir, stage: &Stage) -> Stage {
    let mut stage = stage.clone();
    stage.classpath.insert(0, folder.path().into());
    stage
}

/// How near the search has come to the branches of probed dependencies.
pub(super) struct Guides {
    pub archive: Archive,
    /// The number that the probes give the first of them.
    first: usize,
}

impl Guides {
    pub fn new(first: usize, count: usize) -> Self {
        Self { archive: Archive::new(count), first }
    }

    /// Takes what concerns the dependencies out of the outcome, and says whether that is a gain.
    pub fn record(
        &mut self,
        sequence: &Sequence,
        outcome: &mut Outcome,
        catalogue: &Catalogue,
    ) -> bool {
        let mut approaches =
            Vec::from_iter(outcome.approaches.extract_if(.., |it| it.goal >= self.first));
        if approaches.is_empty() {
            return false;
        }
        approaches.iter_mut().for_each(|it| it.goal -= self.first);
        let (ending, completed) = (outcome.ending.clone(), outcome.completed);
        let own = Outcome { approaches, ending, completed, ..Outcome::default() };
        self.archive.record(sequence, own, catalogue);
        self.archive.last_gain == self.archive.sequences_run
    }

    /// A test that came close to a branch that has had little attention.
    pub fn candidate(&mut self, random: &mut Rng) -> Option<Candidate> {
        let goals = &mut self.archive.goals;
        let is_open = |&it: &usize| !goals[it].closest.is_empty();
        let start = random.usize(..goals.len().max(1));
        let open = (start..goals.len()).chain(0..start).filter(is_open).take(3);
        let goal = open.min_by_key(|&it| goals[it].attempts)?;
        goals[goal].attempts = goals[goal].attempts.saturating_add(1);
        let share = random.usize(1..=goals[goal].closest.len());
        pick(random, &goals[goal].closest[..share]).cloned()
    }
}

impl Archive {
    /// The sequences from which another search would get as far at once.
    pub(crate) fn findings(&self) -> Vec<Sequence> {
        const MOST_VARIETY: usize = 1_500;
        let near = self.goals.iter().flat_map(|it| it.closest.first()).map(|it| &it.sample);
        let best = self.goals.iter().flat_map(|it| &it.best);
        // What the guard stopped may be allowed by now.
        let stopped = self.goals.iter().filter(|it| it.best.is_none()).flat_map(|it| &it.stopped);
        let near = near.chain(stopped.map(|it| &it.sample));
        let mut seen = std::collections::HashSet::new();
        let all = best.chain(near).chain(self.variety.iter().rev().take(MOST_VARIETY));
        let all = all.filter(|it| seen.insert(Arc::as_ptr(it))).map(|it| &it.sequence);
        all.chain(self.crashes.values()).chain(self.rejections.values()).cloned().collect()
    }
}
