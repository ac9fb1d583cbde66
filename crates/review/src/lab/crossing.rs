//! Compiles one side's differing tests against the other side's source, as far as they compile.

use std::path::PathBuf;

use mendel_bytecode::Probes;
use mendel_java::patch::{Patch, Sources};
use mendel_jvm::probed::{self, ClassBytes, read_classes};
use mendel_suite::{SuiteError, TestCompiler};
use tempfile::TempDir;

use crate::builds::Builds;
use crate::code::Catalog;
use crate::error::Result;
use crate::job::Job;
use crate::scope::Scope;
use crate::sides::Rev;

pub struct Crossed {
    pub classes: Vec<ClassBytes>,
    /// Where they go once they have their probes.
    pub folder: TempDir,
    pub cut_tests: usize,
}

impl Crossed {
    /// For each module of `rev`. None is needed where the two sources are the same.
    pub fn all(
        job: &Job,
        builds: &Builds,
        catalog: &Catalog,
        scope: &Scope,
        rev: Rev,
    ) -> Result<Vec<Option<Self>>> {
        let cross = |position: usize| {
            let unit = scope
                .units
                .iter()
                .find(|unit| unit.modules[rev] == Some(position) && unit.has_other_source);
            let Some(other) = unit.and_then(|unit| unit.modules[rev.other()]) else {
                return Ok(None);
            };
            let tests = &builds.tests[rev][position];
            let mut sources = Sources::default();
            for (path, text) in
                tests.sources.iter().filter(|(path, _)| scope.variants.contains(*path))
            {
                sources.insert(path.into(), text.clone());
            }
            if sources.iter().next().is_none() {
                return Ok(None);
            }
            let is_shared = |class: &&ClassBytes| {
                let file =
                    catalog.programs[rev].class(&class.name()).and_then(|it| it.file.as_ref());
                file.is_some_and(|file| !scope.variants.contains(file))
            };
            let shared = Vec::from_iter(
                tests.classes.iter().filter(is_shared).map(|class| (class, Probes::NONE)),
            );
            let mut also = vec![probed::cached(job.cache, &shared)?];
            also.extend(libraries(builds, rev, position).cloned());
            let (side, module) = (&builds.sides[rev.other()], builds.module(rev.other(), other));
            let (classes, cut_tests) = match (TestCompiler { workers: job.workers, side, module })
                .cached(&sources, Patch::default(), &also)
            {
                Ok(remainder) => (
                    read_classes(&remainder.folder)?,
                    remainder.stubs.iter().map(|it| it.tests.len()).sum(),
                ),
                Err(SuiteError::TestsDoNotCompile { .. }) => (Vec::new(), sources.iter().count()),
                Err(error) => return Err(error.into()),
            };
            Ok(Some(Self { classes, folder: job.cache.scratch()?, cut_tests }))
        };
        (0..builds.tests[rev].len()).map(cross).collect()
    }
}

/// What a module's tests run with, apart from the project's own classes.
pub(super) fn libraries(
    builds: &Builds,
    rev: Rev,
    position: usize,
) -> impl Iterator<Item = &PathBuf> {
    let modules = &builds.sides[rev].build.modules;
    let is_output = |entry: &PathBuf| {
        modules
            .iter()
            .any(|it| entry.starts_with(&it.main_output) || entry.starts_with(&it.test_output))
    };
    modules[position].test_run.classpath.iter().filter(move |entry| !is_output(entry))
}
