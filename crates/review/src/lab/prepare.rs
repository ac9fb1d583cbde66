//! The lab: everything that the runs of one review share.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use mendel_jvm::{Selector, TestId};
use mendel_project::Module;

use super::crossing::Crossed;
use super::probing::Probed;
use super::spared::Spared;
use crate::builds::Builds;
use crate::code::{Catalog, Layouts, RoutineId};
use crate::error::Result;
use crate::job::Job;
use crate::mine::Schema;
use crate::scope::Scope;
use crate::sides::{Both, Rev};
use crate::stream::{Frame, Speller};

/// Whose main code runs under whose tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setup {
    pub source: Rev,
    pub tests: Rev,
}

pub struct Lab<'a> {
    pub job: &'a Job<'a>,
    pub builds: &'a Builds,
    pub catalog: &'a Catalog,
    pub scope: &'a Scope,
    pub layouts: Layouts,
    pub spared: Spared,
    /// Each side's differing tests compiled against the other source, for each module.
    pub(super) crossed: Both<Vec<Option<Crossed>>>,
    pub(super) probed: Probed,
    schemas: Vec<OnceLock<Schema>>,
    frames: Vec<Frame>,
}

impl<'a> Lab<'a> {
    pub fn prepare(
        job: &'a Job<'a>,
        builds: &'a Builds,
        catalog: &'a Catalog,
        scope: &'a Scope,
    ) -> Result<Self> {
        let jobs = job.options.jobs;
        // This comes first, since probes are then put into the classes that it compiles against.
        let crossed = Both::in_parallel(jobs, |rev| Crossed::all(job, builds, catalog, scope, rev))
            .transpose()?;
        let spared = Spared::find(job, builds, scope)?;
        let probed = Probed::install(jobs, builds, catalog, &crossed)?;
        let layouts = Layouts::new(&catalog.programs);
        let frames = catalog.all().map(|id| Frame::of(catalog, &layouts, id)).collect();
        let schemas = catalog.all().map(|_| OnceLock::new()).collect();
        Ok(Self { job, builds, catalog, scope, layouts, spared, crossed, probed, schemas, frames })
    }

    pub fn schema(&self, id: RoutineId) -> &Schema {
        self.schemas[id as usize].get_or_init(|| Schema::new(self.catalog, &self.layouts, id))
    }

    pub fn frame(&self, id: RoutineId) -> Frame {
        self.frames[id as usize]
    }

    pub fn speller(&self) -> Speller<'_> {
        Speller { layouts: &self.layouts }
    }

    pub fn module(&self, unit: usize, rev: Rev) -> Option<&Module> {
        Some(self.builds.module(rev, self.scope.units[unit].modules[rev]?))
    }

    /// The test classes of a unit that the build would run: those that differ, or the others.
    pub fn roots(&self, unit: usize, setup: Setup, are_variants: bool) -> Result<Vec<Selector>> {
        let modules = self.scope.units[unit].modules;
        let (Some(position), Some(_)) = (modules[setup.tests], modules[setup.source]) else {
            return Ok(Vec::new());
        };
        let run = &self.builds.module(setup.tests, position).test_run;
        let (filter, program) = (run.class_filter()?, &self.catalog.programs[setup.tests]);
        let crossed = self.crossed[setup.tests][position]
            .as_ref()
            .filter(|_| are_variants && setup.source != setup.tests);
        let classes =
            crossed.map_or(&self.builds.tests[setup.tests][position].classes, |it| &it.classes);
        let is_variant = |name: &str| {
            program
                .class(name)
                .and_then(|it| it.file.as_ref())
                .is_some_and(|it| self.scope.variants.contains(it))
        };
        let names = BTreeSet::from_iter(classes.iter().map(|class| class.name()));
        let roots = names.into_iter().filter(|name| {
            !run.skipped && filter.includes(name) && is_variant(name) == are_variants
        });
        let roots = roots.filter(|root| are_variants || !self.spared.has(unit, root));
        let only = &self.job.options.only;
        let selectors = |root: String| {
            let is_under = |test: &&TestId| {
                test.class
                    .strip_prefix(&root)
                    .is_some_and(|it| it.is_empty() || it.starts_with('$'))
            };
            let tests = only
                .iter()
                .filter(is_under)
                .cloned()
                .map(Some)
                .chain(only.is_empty().then_some(None));
            Vec::from_iter(tests.map(|only| Selector { root: root.clone(), only }))
        };
        Ok(roots.flat_map(selectors).collect())
    }

    /// How many of a side's differing tests do not compile against the other source.
    pub fn tests_that_do_not_cross(&self, rev: Rev) -> usize {
        self.crossed[rev].iter().flatten().map(|crossed| crossed.cut_tests).sum()
    }
}
