//! Runs with a full trace of the tests, of main code and of the assertion libraries.

use std::path::PathBuf;
use std::time::Duration;

use mendel_bytecode::Probes;
use mendel_java::recording::Watch;
use mendel_jvm::{Selector, TestResult};
use mendel_symbolic::Program;
use mendel_symbolic::run::Origin;

use super::run::Subject;
use super::setting::Lab;
use super::version::Version;
use crate::error::Result;
use crate::probed::{self, ClassBytes};

const PROBES: Probes = Probes { trace: true, ..Probes::NONE };

/// Folders of classes with trace probes, the first to be loaded first, and the same classes for
/// replay.
#[derive(Clone, Default)]
pub struct Traceable {
    pub program: Program,
    folders: Vec<PathBuf>,
}

/// What all versions of a lab's tests share.
pub(super) struct TracedLab {
    main: Traceable,
    /// The tests' class path, with probed copies in place of the assertion libraries.
    pub classpath: Vec<PathBuf>,
}

impl Traceable {
    /// Adds those of the classes that can be read, and returns them with their probes.
    fn add<'c>(
        &mut self,
        origin: Origin,
        classes: impl IntoIterator<Item = &'c ClassBytes>,
    ) -> Vec<(&'c ClassBytes, Probes)> {
        let is_added = |class: &&ClassBytes| self.program.add(origin, &class.bytes).is_ok();
        classes.into_iter().filter(is_added).map(|class| (class, PROBES)).collect()
    }
}

impl Lab<'_> {
    pub(super) fn traced(&self) -> Result<&TracedLab> {
        if let Some(known) = self.traced.get() {
            return Ok(known);
        }
        let asserts = |class: &str| self.table().does_asserting(class);
        let (mut main, mut classpath) =
            (Traceable::default(), self.module.test_run.classpath.clone());
        // Of two classes with one name the JVM loads the first, and a program keeps the last.
        for entry in classpath.iter_mut().rev() {
            // An entry that is no jar is a folder, or is of no use to the JVM either.
            let classes = probed::read_jar(entry, asserts).unwrap_or_default();
            if !main.add(Origin::Library, &classes).is_empty() {
                *entry = probed::cached_jar(self.job.cache, entry, &classes, PROBES)?;
            }
        }
        let classes = main.add(Origin::Main, self.main_classes());
        main.folders.push(probed::cached(self.job.cache, &classes)?);
        Ok(self.traced.get_or_init(|| TracedLab { main, classpath }))
    }
}

impl Version<'_> {
    pub fn traceable(&self) -> Result<&Traceable> {
        if let Some(known) = self.traceable.get() {
            return Ok(known);
        }
        let below = self.root.map_or_else(|| Ok(&self.lab.traced()?.main), Version::traceable);
        let mut own = below?.clone();
        let classes = own.add(Origin::Test, self.class_files());
        own.folders.insert(0, self.store("traced", &classes)?);
        Ok(self.traceable.get_or_init(|| own))
    }

    /// Runs one test alone; `watch` may give its wrapped literals other values.
    pub fn run_traced(&self, subject: &Subject, watch: Watch) -> Result<Vec<TestResult>> {
        let folders = self.traced_folders()?;
        let (selectors, watch) = ([subject.selector()], Watch { trace: true, ..watch });
        self.execute(folders, &selectors, subject.needs_new_jvm, subject.time_limit, watch)
    }

    /// Runs several tests in the warm JVM.
    pub fn run_all_traced(&self, tests: &[Selector], limit: Duration) -> Result<Vec<TestResult>> {
        self.execute(
            self.traced_folders()?,
            tests,
            false,
            limit,
            Watch { trace: true, ..Watch::default() },
        )
    }

    fn traced_folders(&self) -> Result<Vec<PathBuf>> {
        let mut folders = self.traceable()?.folders.clone();
        folders.extend(self.layers().map(|layer| layer.folder.clone()));
        Ok(folders)
    }
}
