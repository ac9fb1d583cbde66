//! Leaves the tests that a change cannot reach out of the first run, and learns from that run what
//! the others reach.

use std::collections::BTreeSet;

use mendel_bytecode::Probes;
use mendel_jvm::{Runner, TestResult};
use mendel_project::Shard;
use mendel_suite::install_probes;
use mendel_suite::reach::{Memory, State, Tracker, Unreached};

use crate::error::Result;
use crate::lab::{Lab, Version};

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
