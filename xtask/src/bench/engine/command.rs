//! `cargo xtask bench replay`: runs each module's tests plainly, and then with trace probes.
//! Each trace is replayed as it arrives, and dropped.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Instant;
use std::{iter, thread};

use anyhow::{Result, bail, ensure};
use mendel_bytecode::Probes;
use mendel_java::recording::Trace;
use mendel_jvm::probed::{self, read_classes};
use mendel_jvm::{CompileRequest, Selector, TestId, TestResult, Workers, install_classes};
use mendel_project::{Build, Cache, Cancel, Jdk, Module, Project};
use mendel_symbolic::run::Origin;
use mendel_symbolic::{Options, Program, replay};

use super::Arguments;
use super::cost::{Cost, Start, costs};
use super::tally::Tally;
use crate::bench::history::export;

/// A long trace takes several places among those that wait for replay, which bounds their memory.
const QUEUE_PLACES: usize = 2048;
const BYTES_OF_A_PLACE: usize = 16 << 10;

pub fn run(arguments: &Arguments) -> Result<()> {
    let temporary = tempfile::tempdir()?;
    let folder = std::path::absolute(arguments.scratch.as_deref().unwrap_or(temporary.path()))?;
    let (cache, copy) = (Cache::at(&folder.join("cache"))?, folder.join("copy"));
    let workers = &Workers::new(Jdk::find()?, cache.clone(), Cancel::default(), 1)?;
    export(&arguments.repository, &arguments.revision, &copy)?;
    let settings = arguments.layout.settings(&copy.join(&arguments.dir), None)?;
    let project = Project::open(settings, &cache, workers.jdk())?;
    let build = project.new_side(&Cancel::default())?;
    workers.build_main(&build)?;

    let (mut plain, mut traced, mut tally) = (Cost::default(), Cost::default(), Tally::default());
    for module in build.modules.iter().filter(|module| !module.test_run.skipped) {
        let selectors = compile_tests(workers, &build, module, &arguments.only)?;
        if selectors.is_empty() {
            continue;
        }
        let run = || module.test_run.clone();
        if !arguments.no_plain {
            // This builds the framework's adapter, which would otherwise count as the plain run's.
            Cost::default().run(workers, run(), &selectors[..1], None)?;
            let started = Start::now();
            plain.run(workers, run(), &selectors, None)?;
            plain.add_since(started);
        }
        let (started, probed) = (Start::now(), tempfile::tempdir()?);
        let mut program = add_probes(&build, module, probed.path())?;
        let constants_of = program.classes(Origin::Test).map(String::from).collect();
        let options = Options { constants_of, ..Options::default() };
        let mut run = run();
        for jar in run.classpath.iter_mut().filter(|entry| entry.is_file()) {
            add_library(jar, &arguments.library, &cache, &mut program)?;
        }
        run.classpath.insert(0, probed.path().to_owned());
        replay_meanwhile(&program, &options, &mut tally, |on_trace| {
            traced.run(workers, run, &selectors, Some(on_trace))
        })?;
        traced.add_since(started);
    }
    ensure!(!traced.passed.is_empty(), "no test ran");
    let report = tally.report(arguments.top) + &costs(&plain, &traced);
    io::stdout().write_all(report.as_bytes())?;
    ensure!(tally.mismatches == 0, "replay disagrees with the JVM");
    Ok(())
}

/// Replays on another thread, so that the tests go on while a long trace is replayed.
fn replay_meanwhile(
    program: &Program,
    options: &Options,
    tally: &mut Tally,
    run_tests: impl FnOnce(&mut dyn FnMut(&TestResult)) -> Result<()>,
) -> Result<()> {
    let (sender, queue) = mpsc::sync_channel::<Option<(TestId, Trace)>>(QUEUE_PLACES);
    thread::scope(|scope| {
        scope.spawn(move || {
            for (id, trace) in queue.into_iter().flatten() {
                let started = Instant::now();
                let run = replay(program, &trace, options);
                tally.add(&id, &run, started.elapsed());
            }
        });
        run_tests(&mut move |result| {
            let trace = result.recording.trace.clone();
            let bytes: usize =
                trace.parts.iter().map(|it| it.events.len() + it.objects.len()).sum();
            let padding = iter::repeat_n(None, bytes / BYTES_OF_A_PLACE);
            // Sending fails only if replay has panicked, which the scope passes on.
            let _ = padding
                .chain([Some((result.id.clone(), trace))])
                .try_for_each(|it| sender.send(it));
        })
    })
}

/// Returns the classes that the build would run.
fn compile_tests(
    workers: &Workers,
    build: &Build,
    module: &Module,
    only: &[String],
) -> Result<Vec<Selector>> {
    let Some(tests) = &module.test else { return Ok(Vec::new()) };
    let request = CompileRequest::read(tests, &module.encoding)?;
    let classes = match workers.compile_cached(&request, &build.root)? {
        Ok(classes) => classes,
        Err(failed) => bail!("the tests do not compile: {:?}", failed.errors.first()),
    };
    install_classes(&classes, &module.test_output)?;
    let filter = module.test_run.class_filter()?;
    let is_wanted = |name: &String| {
        filter.includes(name) && (only.is_empty() || only.iter().any(|part| name.contains(part)))
    };
    let names = read_classes(&classes)?.into_iter().map(|class| class.name());
    Ok(names.filter(is_wanted).map(|root| Selector { root, only: None }).collect())
}

/// Writes the project's classes on the module's class path to `folder`; the first of a name wins.
fn add_probes(build: &Build, module: &Module, folder: &Path) -> Result<Program> {
    let origin = |entry: &PathBuf| {
        let is_main = build.modules.iter().any(|module| module.main_output == *entry);
        let is_test = build.modules.iter().any(|module| module.test_output == *entry);
        is_main.then_some(Origin::Main).or(is_test.then_some(Origin::Test))
    };
    let (mut program, probes) = (Program::new(), probes());
    for entry in module.test_run.classpath.iter().rev() {
        let Some(origin) = origin(entry) else { continue };
        let mut classes = read_classes(entry)?;
        classes.retain(|class| program.add(origin, &class.bytes).is_ok());
        probed::write(folder, &Vec::from_iter(classes.iter().map(|class| (class, probes))))?;
    }
    Ok(program)
}

/// Puts a probed copy in the place of a jar that has classes with one of the prefixes.
fn add_library(
    jar: &mut PathBuf,
    prefixes: &[String],
    cache: &Cache,
    program: &mut Program,
) -> Result<()> {
    if prefixes.is_empty() {
        return Ok(());
    }
    let is_new = |name: &str| program.origin(name).is_none();
    let is_wanted = |name: &str| is_new(name) && prefixes.iter().any(|it| name.starts_with(it));
    let mut classes = probed::read_jar(jar, is_wanted)?;
    classes.retain(|class| program.add(Origin::Library, &class.bytes).is_ok());
    if !classes.is_empty() {
        *jar = probed::cached_jar(cache, jar, &classes, probes())?;
    }
    Ok(())
}

fn probes() -> Probes {
    Probes { trace: true, ..Probes::default() }
}
