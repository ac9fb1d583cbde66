//! Compiles one choice of fixes, and runs in a warm JVM the tests that can judge it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use mendel_java::api::Api;
use mendel_java::patch::Patch;
use mendel_java::syntax::Node;
use mendel_jvm::TestResult;

use super::change::Change;
use super::fix::Fix;
use super::intent::{self, Run};
use super::reach::Reach;
use super::sites::Draft;
use super::traced::{self, OldIntent};
use super::world::World;
use crate::error::Result;
use crate::lab::{Subject, Version};

/// A candidate that takes this many times as long as the old test, and some more, has hung.
const SLOWDOWN: u32 = 10;
const LEAST_PATIENCE: Duration = Duration::from_secs(5);
/// A trace costs many times a run, and a few tests of one change tell what all would.
const MOST_TRACED: usize = 4;

/// A change, with all that is known about it before any trial.
pub struct Task<'a> {
    pub change: Change,
    pub sites: Vec<Node<'a>>,
    /// Cheapest first.
    pub options: Vec<(Fix, Draft)>,
    /// The positions of the tests that judge it.
    pub judges: Vec<usize>,
}

/// A broken test that runs into some change.
pub struct Witness<'a> {
    pub subject: Subject,
    pub reach: Reach<'a>,
    /// The positions of the changes that it needs.
    pub tasks: BTreeSet<usize>,
    pub files: Vec<PathBuf>,
    /// On the old code, if it passes there.
    pub old: Option<Run>,
    pub intent: OldIntent,
}

impl Witness<'_> {
    pub fn results_among(&self, all: &[TestResult]) -> Vec<TestResult> {
        all.iter().filter(|it| it.id == self.subject.id).cloned().collect()
    }
}

/// What one trial showed about one task.
#[derive(Clone, Debug)]
pub struct Showing {
    /// How many of its sites are still in code that does not compile.
    pub broken_sites: usize,
    pub passing: BTreeSet<usize>,
    /// How far its failing tests got.
    pub progress: usize,
    /// The mean score of the tests that pass, or of all if none does.
    pub of_code: f64,
    pub of_traces: Option<f64>,
}

impl Showing {
    pub fn intent(&self) -> f64 {
        intent::score(self.of_code, self.of_traces)
    }

    pub fn lead_over(&self, other: &Self) -> f64 {
        intent::lead((self.of_code, self.of_traces), (other.of_code, other.of_traces))
    }
}

/// For each task, the position of an option.
pub type Choices = BTreeMap<usize, usize>;

pub struct Court<'a> {
    pub world: &'a World<'a>,
    pub on_old: &'a Version<'a>,
    pub tasks: Vec<Task<'a>>,
    pub witnesses: Vec<Witness<'a>>,
}

impl Court<'_> {
    pub fn patches(&self, choices: &Choices, spared: &[Node]) -> BTreeMap<usize, Patch> {
        let drafts =
            choices.iter().map(|(task, option)| (*task, &self.tasks[*task].options[*option].1));
        self.world.render(&drafts.collect(), spared)
    }

    /// One compilation and one run serve all the tasks that are `heard`.
    pub fn hear(&self, choices: &Choices, heard: &[usize]) -> Result<BTreeMap<usize, Showing>> {
        let broken = self.world.broken;
        let judges: BTreeSet<usize> =
            heard.iter().flat_map(|task| &self.tasks[*task].judges).copied().collect();
        let patch = Patch::union(self.patches(choices, &[]).values())?;
        let with_sites =
            heard.iter().flat_map(|task| &self.tasks[*task].sites).map(|site| &site.unit.path);
        let mut files: BTreeSet<PathBuf> = BTreeSet::from_iter(with_sites)
            .into_iter()
            .flat_map(|it| broken.lab.needed_by(it))
            .collect();
        files.extend(judges.iter().flat_map(|judge| self.witnesses[*judge].files.iter().cloned()));
        files.retain(|file| self.world.units.contains_key(file));
        files.extend(
            patch.files().filter(|file| !self.world.units.contains_key(*file)).map(PathBuf::from),
        );
        let version = broken.trial(patch, &files)?;

        let witnesses = Vec::from_iter(judges.iter().map(|judge| &self.witnesses[*judge]));
        let runs: BTreeMap<usize, Run> = judges
            .iter()
            .copied()
            .zip(observe(&version, self.world.diff.new, &witnesses)?)
            .collect();
        let traced = BTreeSet::from_iter(heard.iter().flat_map(|task| self.to_trace(*task, &runs)));
        let witnesses = Vec::from_iter(traced.iter().map(|judge| &self.witnesses[*judge]));
        let intents = traced.iter().zip(traced::intents(self.on_old, &version, &witnesses)?);
        let likenesses: BTreeMap<usize, f64> = intents
            .filter_map(|(judge, pair)| Some((*judge, pair.and_then(intent::of_traces)?)))
            .collect();
        let showing = |task: usize| {
            let showing = self.showing(&self.tasks[task], &version, &runs);
            let traced = self.to_trace(task, &runs).filter_map(|it| likenesses.get(&it).copied());
            Showing { of_traces: mean(traced), ..showing }
        };
        Ok(heard.iter().map(|task| (*task, showing(*task))).collect())
    }

    /// The task's first judges among those that pass before and after.
    fn to_trace(&self, task: usize, runs: &BTreeMap<usize, Run>) -> impl Iterator<Item = usize> {
        let passes = |judge: &usize| runs[judge].passed && self.witnesses[*judge].old.is_some();
        self.tasks[task].judges.iter().copied().filter(passes).take(MOST_TRACED)
    }

    fn showing(&self, task: &Task, version: &Version, runs: &BTreeMap<usize, Run>) -> Showing {
        let (passing, failing): (Vec<usize>, Vec<usize>) =
            task.judges.iter().partition(|judge| runs[judge].passed);
        let scored = if passing.is_empty() { &failing } else { &passing };
        let score = |judge: &usize| {
            Some(intent::of_code(
                &self.world.diff,
                self.witnesses[*judge].old.as_ref()?,
                &runs[judge],
            ))
        };
        let of_code = mean(scored.iter().filter_map(score)).unwrap_or(1.0);
        Showing {
            broken_sites: task
                .sites
                .iter()
                .filter(|site| version.stubs.iter().any(|stub| stub.holds(**site)))
                .count(),
            progress: failing.iter().map(|judge| runs[judge].length).sum(),
            passing: passing.into_iter().collect(),
            of_code,
            of_traces: None,
        }
    }
}

/// One run for each witness, in their order.
pub fn observe(version: &Version, api: &Api, witnesses: &[&Witness]) -> Result<Vec<Run>> {
    let runnable = witnesses.iter().filter(|it| version.is_test_class(&it.subject.root));
    let selectors: Vec<_> = runnable.map(|it| it.subject.selector()).collect();
    let files: BTreeSet<&PathBuf> = witnesses.iter().flat_map(|it| &it.files).collect();
    let results = match time_limit(version, witnesses) {
        Some(limit) if !selectors.is_empty() => version.run_observed(&selectors, &files, limit)?,
        _ => Vec::new(),
    };
    Ok(witnesses.iter().map(|it| Run::of(api, &it.results_among(&results))).collect())
}

/// For a run of these witnesses, if there are any.
pub fn time_limit(version: &Version, witnesses: &[&Witness]) -> Option<Duration> {
    let usual = version.lab.job.options.test_time_limit;
    let limit = |run: &Run| usual.min(run.time * SLOWDOWN + LEAST_PATIENCE);
    witnesses.iter().map(|it| it.old.as_ref().map_or(usual, limit)).max()
}

fn mean(numbers: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = numbers.fold((0.0, 0.0), |(sum, count), it| (sum + it, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
