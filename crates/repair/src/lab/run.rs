//! Running tests of a version: cheaply, in a fresh class loader of a warm JVM, or in a new JVM.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use mendel_java::patch::is_java;
use mendel_java::recording::{Frame, Thrown, Watch};
use mendel_jvm::{RunRequest, Runner, RunnerSpec, Selector, TestId, TestResult, Verdict};
use mendel_project::TestRun;

use super::setting::Lab;
use super::version::Version;
use crate::error::{RepairError, Result};

/// Changes the year, month, day, weekday, hour, minute and second at once.
pub const CLOCK_SHIFT_MILLIS: i64 = ((401 * 24 + 7) * 60 + 11) * 60_000 + 13_017;
/// A coin that decides a value lands the same way this often once in half a million times.
pub const RUNS_FOR_RANDOM_CODE: usize = 20;

/// One broken test, and how it has to be run.
#[derive(Clone, Debug)]
pub struct Subject {
    pub id: TestId,
    /// The class through which the framework finds it.
    pub root: String,
    /// Whether it only behaves as it does in the build when it is on a JVM's own class path.
    pub needs_new_jvm: bool,
    pub time_limit: Duration,
}

impl Subject {
    pub fn selector(&self) -> Selector {
        Selector {
            root: self.root.clone(),
            only: Some(self.id.clone()).filter(|id| !id.method.is_empty()),
        }
    }
}

/// The first invocation that went wrong, or that ran into code which does not compile.
pub fn failure_of(results: &[TestResult]) -> Option<&TestResult> {
    results.iter().find(|result| result.went_wrong())
}

impl Version<'_> {
    /// Runs one test alone and without probes.
    pub fn run(&self, subject: &Subject) -> Result<Vec<TestResult>> {
        self.run_all(&[subject.selector()], subject.needs_new_jvm, subject.time_limit)
    }

    pub fn run_all(
        &self,
        selectors: &[Selector],
        in_new_jvm: bool,
        time_limit: Duration,
    ) -> Result<Vec<TestResult>> {
        let mut folders = Vec::from_iter(self.layers().map(|layer| layer.folder.clone()));
        // A JVM's own loader cannot hide a second copy from a test that scans a package.
        if in_new_jvm && self.lab.foreign_resources.is_none() {
            self.install()?;
            folders.clear();
        }
        self.execute(folders, selectors, in_new_jvm, time_limit, Watch::default())
    }

    /// Runs one test alone, with probes.
    pub fn run_probed(&self, subject: &Subject, watch: Watch) -> Result<Vec<TestResult>> {
        let mut folders = self.layers().map(Version::probed_folder).collect::<Result<Vec<_>>>()?;
        folders.extend(
            self.layers()
                .map(|layer| layer.folder.clone())
                .chain(self.lab.probed_main.get().cloned()),
        );
        self.execute(
            folders,
            &[subject.selector()],
            subject.needs_new_jvm,
            subject.time_limit,
            watch,
        )
    }

    pub(super) fn execute(
        &self,
        mut folders: Vec<PathBuf>,
        selectors: &[Selector],
        in_new_jvm: bool,
        time_limit: Duration,
        watch: Watch,
    ) -> Result<Vec<TestResult>> {
        let lab = self.lab;
        if lab.job.cancel.is_cancelled() {
            return Err(RepairError::Cancelled);
        }
        folders.extend(lab.foreign_resources.clone());
        let _resources = self.write_resources()?;
        let traces = watch.trace;
        let mut request = RunRequest {
            classpath: Vec::new(),
            selectors: selectors.to_vec(),
            time_limit,
            time_limit_after_hang: time_limit,
            watch,
        };
        if in_new_jvm {
            let mut run = lab.test_run(traces)?;
            run.classpath.splice(..0, folders);
            return Ok(lab
                .job
                .workers
                .runner(&RunnerSpec { run, reloaded: Vec::new() })?
                .run(&request, &mut |_| {})?);
        }
        request.classpath = [folders, lab.own_folders()].concat();
        let mut runner = lab.take_runner(traces)?;
        let started = Instant::now();
        let results = runner.run(&request, &mut |_| {})?;
        tracing::debug!(tests = results.len(), took = ?started.elapsed(), "ran");
        let is_spoilt = results.iter().any(|result| self.spoils_jvm(result));
        lab.warm_runner(traces).replace(Some(runner).filter(|_| !is_spoilt));
        Ok(results)
    }

    /// A test that its framework timed out may still be running. A library's lambda or class that
    /// has once failed to link or initialise fails for as long as its JVM lives.
    fn spoils_jvm(&self, result: &TestResult) -> bool {
        let Verdict::Failed(thrown) = &result.verdict else { return false };
        let is_shared =
            |frame: &Frame| !self.is_test_class(&frame.class) && !self.lab.is_main(&frame.class);
        let lasts = |cause: &Thrown| {
            cause.is_a("java.lang.BootstrapMethodError")
                || cause.stack.iter().any(|frame| frame.method == "<clinit>" && is_shared(frame))
        };
        crate::triage::is_timeout(thrown) || thrown.causes().any(lasts)
    }

    /// Puts edited resources in the side's copy, where tests read them by path or class path.
    fn write_resources(&self) -> Result<Restore> {
        let mut restore = Restore(Vec::new());
        let edited = self.patch.filtered(|path, _| !is_java(path));
        for update in self.lab.sources.borrow().apply(&edited)? {
            let source = self.lab.side.build.root.join(&update.path);
            let folders = self.lab.module.test_resources.iter();
            let copies = folders.filter_map(|folder| {
                Some(folder.output.join(source.strip_prefix(&folder.source).ok()?))
            });
            for file in copies.chain([source.clone()]).filter(|file| file.is_file()) {
                restore.0.push((file.clone(), fs::read(&file)?));
                replace_file(&file, &update.after)?;
            }
        }
        Ok(restore)
    }
}

impl Lab<'_> {
    /// Starts the warm JVM, so that it is ready when the first test is to be rerun.
    pub fn warm_up(&self) -> Result<()> {
        self.runner.replace(Some(self.take_runner(false)?));
        Ok(())
    }

    fn warm_runner(&self, traces: bool) -> &RefCell<Option<Runner>> {
        if traces { &self.tracing_runner } else { &self.runner }
    }

    fn take_runner(&self, traces: bool) -> Result<Runner> {
        if let Some(runner) = self.warm_runner(traces).take() {
            return Ok(runner);
        }
        let spec = RunnerSpec { run: self.test_run(traces)?, reloaded: self.own_folders() };
        Ok(self.job.workers.runner(&spec)?)
    }

    fn test_run(&self, traces: bool) -> Result<TestRun> {
        let mut run = self.module.test_run.clone();
        if traces {
            run.classpath.clone_from(&self.traced()?.classpath);
            run = mendel_jvm::tuned_for_traces(run);
        }
        Ok(run)
    }

    /// The entries of the class path that hold the project's own classes and resources.
    fn own_folders(&self) -> Vec<PathBuf> {
        let is_own = |entry: &&PathBuf| {
            self.side.build.modules.iter().any(|module| {
                entry.starts_with(&module.main_output) || entry.starts_with(&module.test_output)
            })
        };
        self.module.test_run.classpath.iter().filter(is_own).cloned().collect()
    }
}

/// Files with the contents that they get back when this is dropped.
struct Restore(Vec<(PathBuf, Vec<u8>)>);

impl Drop for Restore {
    fn drop(&mut self) {
        for (file, bytes) in self.0.iter().rev() {
            // If this fails, the next run's copy of the working tree puts it right.
            replace_file(file, bytes).ok();
        }
    }
}

/// The file may be read-only, or a link that leads out of the copy.
fn replace_file(file: &Path, bytes: &[u8]) -> std::io::Result<()> {
    fs::remove_file(file)?;
    fs::write(file, bytes)
}
