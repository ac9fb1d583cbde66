//! The test classes that reach nothing which differs between the sides, as an earlier run has shown.

use std::collections::BTreeSet;

use mendel_bytecode::entry_number;
use mendel_project::{Module, Shard};
use mendel_suite::reach::{Memory, State, Tracker};

use crate::builds::Builds;
use crate::code::{Catalog, RoutineId};
use crate::error::Result;
use crate::job::Job;
use crate::scope::{Scope, Unit};
use crate::sides::{Both, Rev};

#[derive(Default)]
pub struct Spared {
    /// For each unit: the new side's state, if anything can be learnt about it, and the roots.
    units: Vec<(Option<State>, BTreeSet<String>)>,
    entered: BTreeSet<i32>,
}

impl Spared {
    /// The classes must still be without probes.
    pub fn find(job: &Job, builds: &Builds, scope: &Scope) -> Result<Self> {
        let (options, mut spared) = (&job.options, Self::default());
        // Shards have to agree on what ran, whatever is in their caches.
        let is_wanted =
            !options.everything && options.only.is_empty() && options.shard == Shard::WHOLE;
        for Unit { modules, .. } in &scope.units {
            let Some(modules) = modules.zipped().filter(|_| is_wanted) else {
                spared.units.push(Default::default());
                continue;
            };
            let module = |rev| builds.module(rev, modules[rev]);
            let state = |rev| State::of(&builds.sides[rev], module(rev), job.workers.jdk());
            let states = Both::in_parallel(options.jobs, state).transpose()?;
            let memory = Memory::load(job.cache, job.project.root(), module(Rev::New));
            let both = states.map(Option::as_ref).zipped().filter(|_| !scope.is_pervasive);
            let roots = both.map(|it| memory.spared(&[it.old, it.new])).unwrap_or_default();
            spared.entered.extend(memory.entered_by(&roots));
            spared.units.push((states.new, roots));
        }
        Ok(spared)
    }

    pub fn has(&self, unit: usize, root: &str) -> bool {
        self.units[unit].1.contains(root)
    }

    pub fn count(&self) -> usize {
        self.units.iter().map(|unit| unit.1.len()).sum()
    }

    /// Whether they call this method, so that the review has not seen all of its calls.
    pub fn enter(&self, catalog: &Catalog, id: RoutineId) -> bool {
        let (_, class, method) = catalog.latest(id);
        self.entered.contains(&entry_number(&class.info.name, &method.name, &method.descriptor))
    }

    /// Keeps what the new tests entered on the new source.
    pub fn learn(&self, job: &Job, unit: usize, module: &Module, run: Tracker) {
        if let Some(state) = &self.units[unit].0 {
            Memory::load(job.cache, job.project.root(), module).save(job.cache, state, run);
        }
    }
}
