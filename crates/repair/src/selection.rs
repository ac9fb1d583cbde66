//! Leaves the tests that a change cannot reach out of the first run, and learns from that run what
//! the others reach.

use std::collections::BTreeSet;

use mendel_bytecode::Probes;
use mendel_jvm::{Runner, Selector, TestResult};
use mendel_project::Shard;
use mendel_suite::install_probes;
use mendel_suite::reach::{Memory, State, Tracker, Unreached};

use crate::calls::Adaptations;
use crate::clinic::Case;
use crate::error::Result;
use crate::lab::{Lab, Version};
use crate::result::Outcome;
use crate::survey::{Survey, Symptom};
use crate::triage::headline;

#[derive(Default)]
pub struct Selection {
    /// Absent if nothing can be learnt.
    learning: Option<(Memory, State)>,
    pub spared: Unreached,
    /// If any tests are spared, the classes that have passed in some earlier run.
    pub passed_before: BTreeSet<String>,
}

impl Selection {
    /// Puts entry probes into the installed classes.
    pub fn start(lab: &Lab) -> Result<Self> {
        let (job, side, module) = (lab.job, lab.side, lab.module);
        // Shards have to agree on what ran, whatever is in their caches.
        let is_wanted = !job.options.all_tests && job.options.shard == Shard::WHOLE;
        let state = if is_wanted { State::of(side, module, job.workers.jdk())? } else { None };
        let Some(state) = state else { return Ok(Self::default()) };
        let memory = Memory::load(job.cache, job.project.root(), module);
        let spared = job.options.tests.is_empty().then(|| memory.unreached(&[&state]));
        let spared = spared.unwrap_or_default().if_worth_sparing();
        install_probes(side, module, Probes { entries: true, ..Probes::NONE })?;
        let spares_any = !spared.roots.is_empty() || !spared.tests.is_empty();
        let passed_before = if spares_any { memory.roots() } else { BTreeSet::new() };
        Ok(Self { learning: Some((memory, state)), spared, passed_before })
    }

    /// Takes the probes out again.
    pub fn finish(
        &mut self,
        version: &Version,
        runner: &mut Runner,
        results: &[TestResult],
    ) -> Result<()> {
        let Some((mut memory, state)) = self.learning.take() else { return Ok(()) };
        let mut tracker = Tracker::default();
        results.iter().for_each(|result| tracker.add(result));
        tracker.collect(runner);
        memory.learn(&state, tracker, &self.spared.tests);
        memory.save(version.lab.job.cache);
        version.lab.side.restore_main()?;
        version.install()
    }
}

/// A test may need a spared one to run before it, and then fails without it on the old code too.
/// Drops the cases that pass behind all the tests that the build runs first.
pub fn drop_failures_from_sparing(
    version: &Version,
    survey: &Survey,
    adaptations: &Adaptations,
    cases: &mut Vec<Case>,
) -> Result<()> {
    let is_doubtful = |case: &Case| {
        let outcome = case.verdict.as_ref().err().map(|finding| finding.outcome);
        matches!(outcome, Some(Outcome::AlreadyFailing | Outcome::OrderDependent))
            && case.broken.stub().is_none()
            && adaptations.footing_of(&case.broken).is_none()
            && survey.passed_before.contains(&case.broken.subject.root)
    };
    let has_doubtful =
        |root: &String| cases.iter().any(|it| is_doubtful(it) && it.broken.subject.root == *root);
    let job = version.lab.job;
    let last = survey.roots.iter().rposition(has_doubtful);
    let Some(last) = last.filter(|_| !job.cancel.is_requested()) else { return Ok(()) };
    job.progress.stage("Running the spared tests, which a failing one may need");
    let roots = survey.roots[..=last].iter().map(|it| Selector { root: it.clone(), only: None });
    let results = version.run_all(&Vec::from_iter(roots), true, job.options.test_time_limit)?;
    let passes = |case: &Case| {
        let mut own = results.iter().filter(|it| it.id == case.broken.subject.id).peekable();
        own.peek().is_some() && own.all(|it| !it.went_wrong())
    };
    cases.retain(|case| !(is_doubtful(case) && passes(case)));
    // One that fails alike either way would otherwise cost this run every time.
    let fails_alike = |case: &&Case| {
        let Symptom::Fails(first) = &case.broken.symptom else { return false };
        results
            .iter()
            .any(|it| it.id == first.id && it.went_wrong() && headline(it) == headline(first))
    };
    let mut memory = Memory::load(job.cache, job.project.root(), version.lab.module);
    for case in cases.iter().filter(|it| is_doubtful(it)).filter(fails_alike) {
        memory.forget(&case.broken.subject.root);
    }
    memory.save(job.cache);
    Ok(())
}
