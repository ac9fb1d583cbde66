//! The tests that reach nothing which differs between the sides, as an earlier run has shown.

use std::sync::{Mutex, PoisonError};

use mendel_jvm::Selector;
use mendel_project::{Cache, Shard};
use mendel_suite::reach::{Memory, State, Tracker, Unreached, note_on_sparing};

use crate::builds::Builds;
use crate::code::{Catalog, RoutineId};
use crate::error::Result;
use crate::job::Job;
use crate::scope::{Scope, Unit};
use crate::sides::{Both, Rev};

pub struct Spared {
    /// For each unit, unless nothing can be learnt about it.
    units: Vec<Option<Reach>>,
}

struct Reach {
    states: Both<State>,
    memory: Mutex<Memory>,
    unreached: Unreached,
}

impl Spared {
    /// The classes must still be without probes.
    pub fn find(job: &Job, builds: &Builds, scope: &Scope) -> Result<Self> {
        let options = &job.options;
        // Shards have to agree on what ran, whatever is in their caches.
        let is_wanted =
            !options.everything && options.only.is_empty() && options.shard == Shard::WHOLE;
        let reach = |Unit { modules, .. }: &Unit| {
            let Some(modules) = modules.zipped().filter(|_| is_wanted) else { return Ok(None) };
            let module = |rev| builds.module(rev, modules[rev]);
            let state = |rev| State::of(&builds.sides[rev], module(rev), job.workers.jdk());
            Ok(Both::in_parallel(options.jobs, state).transpose()?.zipped().map(|states| {
                let memory = Memory::load(job.cache, job.project.root(), module(Rev::New));
                let unreached =
                    (!scope.is_pervasive).then(|| memory.unreached(&[&states.old, &states.new]));
                let unreached = unreached.unwrap_or_default().if_worth_sparing();
                Reach { states, memory: Mutex::new(memory), unreached }
            }))
        };
        Ok(Self { units: scope.units.iter().map(reach).collect::<Result<_>>()? })
    }

    pub fn has(&self, unit: usize, root: &str) -> bool {
        self.units[unit].as_ref().is_some_and(|it| it.unreached.roots.contains(root))
    }

    /// The slow tests of the classes that do run.
    pub fn tests(&self, unit: usize) -> &[Selector] {
        self.units[unit].as_ref().map_or(&[], |it| &it.unreached.tests)
    }

    fn all(&self) -> impl Iterator<Item = &Unreached> {
        self.units.iter().flatten().map(|unit| &unit.unreached)
    }

    pub fn note(&self) -> Option<String> {
        let roots = self.all().map(|it| it.roots.len()).sum();
        let note = note_on_sparing(roots, self.all().map(|it| it.tests.len()).sum())?;
        Some(format!("{note} --everything runs them."))
    }

    /// Whether they call this method, so that the review has not seen all of its calls.
    pub fn enter(&self, catalog: &Catalog, id: RoutineId) -> bool {
        let number = catalog.entry_number(id);
        self.all().any(|it| it.entered.contains(&number))
    }

    /// Keeps what a side's tests entered on its own source. The base's passes hold for the most edits.
    pub fn learn(&self, unit: usize, rev: Rev, run: Tracker) {
        if let Some(Reach { states, memory, unreached }) = &self.units[unit] {
            let mut memory = memory.lock().unwrap_or_else(PoisonError::into_inner);
            memory.learn(&states[rev], run, &unreached.tests);
        }
    }

    pub fn save(&self, cache: &Cache) {
        for Reach { memory, .. } in self.units.iter().flatten() {
            memory.lock().unwrap_or_else(PoisonError::into_inner).save(cache);
        }
    }
}
