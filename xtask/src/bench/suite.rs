//! Builds one revision and gives its classes trace probes, for benchmarks that trace whole suites.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::{iter, thread};

use anyhow::{Result, bail};
use mendel_bytecode::Probes;
use mendel_jvm::probed::{self, read_classes};
use mendel_jvm::{
    CompileRequest, Selector, TestResult, Workers, install_classes, tuned_for_traces,
};
use mendel_project::{Build, Cache, Cancel, Jdk, Module, Project, TestRun};
use mendel_symbolic::Program;
use mendel_symbolic::run::Origin;
use tempfile::TempDir;

use super::layout::Layout;

/// A long trace takes several places among those that wait for replay, which bounds their memory.
const QUEUE_PLACES: usize = 2048;
const BYTES_OF_A_PLACE: usize = 16 << 10;

pub fn workers(cache: &Cache, jobs: usize) -> Result<Workers> {
    Ok(Workers::new(Jdk::find()?, cache.clone(), Cancel::default(), jobs)?)
}

/// Compiles the main code of the project in `dir`.
pub fn build(dir: &Path, layout: &Layout, cache: &Cache, workers: &Workers) -> Result<Build> {
    let project = Project::open(layout.settings(dir, None)?, cache, workers.jdk())?;
    let build = project.new_side(&Cancel::default())?;
    workers.build_main(&build)?;
    Ok(build)
}

/// Reads results on another thread, so that the tests go on while a long trace is replayed.
pub fn read_meanwhile(
    read: impl FnMut(TestResult) + Send,
    run_tests: impl FnOnce(&mut dyn FnMut(&TestResult)) -> Result<()>,
) -> Result<()> {
    let (sender, queue) = mpsc::sync_channel::<Option<Box<TestResult>>>(QUEUE_PLACES);
    thread::scope(|scope| {
        scope.spawn(move || queue.into_iter().flatten().map(|it| *it).for_each(read));
        run_tests(&mut move |result| {
            let parts = result.recording.trace.parts.iter();
            let bytes: usize = parts.map(|it| it.events.len() + it.objects.len()).sum();
            let padding = iter::repeat_n(None, bytes / BYTES_OF_A_PLACE);
            // Sending fails only if the reader has panicked, which the scope passes on.
            let _ = padding.chain([Some(result.clone().into())]).try_for_each(|it| sender.send(it));
        })
    })
}

/// Compiles and installs all tests. Returns each module with the classes that its build would run,
/// as far as their names contain one of `only`.
pub fn suites<'b>(
    workers: &Workers,
    build: &'b Build,
    only: &[String],
) -> Result<Vec<(&'b Module, Vec<Selector>)>> {
    let mut suites = Vec::new();
    for module in build.modules.iter().filter(|module| !module.test_run.skipped) {
        let Some(tests) = &module.test else { continue };
        let request = CompileRequest::read(tests, &module.encoding)?;
        let classes = match workers.compile_cached(&request, &build.root)? {
            Ok(classes) => classes,
            Err(failed) => bail!("the tests do not compile: {:?}", failed.errors.first()),
        };
        install_classes(&classes, &module.test_output)?;
        let mut roots = mendel_suite::roots_in(&classes, module)?;
        roots.retain(|it| only.is_empty() || only.iter().any(|part| it.root.contains(part)));
        suites.extend((!roots.is_empty()).then_some((module, roots)));
    }
    Ok(suites)
}

/// How to run a module's tests with trace probes, and the code that their traces refer to.
pub struct Traced {
    pub run: TestRun,
    pub program: Program,
    /// Holds the probed classes, for as long as `run` is used.
    _folder: TempDir,
}

impl Traced {
    /// With `lines`, main code also notes the lines that ran.
    pub fn new(build: &Build, module: &Module, lines: bool) -> Result<Self> {
        let (folder, mut run) = (tempfile::tempdir()?, tuned_for_traces(module.test_run.clone()));
        let program = add_probes(build, module, folder.path(), lines)?;
        run.classpath.insert(0, folder.path().to_owned());
        Ok(Self { run, program, _folder: folder })
    }

    /// Puts a probed copy in the place of each jar that has chosen classes.
    pub fn add_libraries(&mut self, is_chosen: impl Fn(&str) -> bool, cache: &Cache) -> Result<()> {
        for jar in self.run.classpath.iter_mut().filter(|entry| entry.is_file()) {
            let is_wanted = |name: &str| self.program.origin(name).is_none() && is_chosen(name);
            let mut classes = probed::read_jar(jar, is_wanted)?;
            classes.retain(|class| self.program.add(Origin::Library, &class.bytes).is_ok());
            if !classes.is_empty() {
                *jar = probed::cached_jar(cache, jar, &classes, probes())?;
            }
        }
        Ok(())
    }
}

/// Writes the project's classes on the module's class path to `folder`; the first of a name wins.
fn add_probes(build: &Build, module: &Module, folder: &Path, lines: bool) -> Result<Program> {
    let origin = |entry: &PathBuf| {
        let is_main = build.modules.iter().any(|module| module.main_output == *entry);
        let is_test = build.modules.iter().any(|module| module.test_output == *entry);
        is_main.then_some(Origin::Main).or(is_test.then_some(Origin::Test))
    };
    let mut program = Program::new();
    for entry in module.test_run.classpath.iter().rev() {
        let Some(origin) = origin(entry) else { continue };
        let mut classes = read_classes(entry)?;
        classes.retain(|class| program.add(origin, &class.bytes).is_ok());
        let probes = Probes { lines: lines && origin == Origin::Main, ..probes() };
        probed::write(folder, &Vec::from_iter(classes.iter().map(|class| (class, probes))))?;
    }
    Ok(program)
}

fn probes() -> Probes {
    Probes { trace: true, ..Probes::default() }
}
