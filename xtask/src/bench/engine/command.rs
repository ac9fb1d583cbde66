//! `cargo xtask bench replay`: runs each module's tests plainly, and then with trace probes.
//! Each trace is replayed as it arrives, and dropped.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use mendel_bytecode::Probes;
use mendel_java::recording::Watch;
use mendel_jvm::probed::{self, read_classes};
use mendel_jvm::{
    CompileRequest, RunRequest, RunnerSpec, Selector, TestId, TestResult, Verdict, Workers,
    install_classes,
};
use mendel_project::{Build, Cache, Cancel, Jdk, Module, Project, TestRun};
use mendel_symbolic::run::Origin;
use mendel_symbolic::{Options, Program, replay};

use super::tally::Tally;
use super::{Arguments, memory};
use crate::bench::history::export;

const TIME_LIMIT: Duration = Duration::from_secs(300);

/// What one kind of run took, over all modules.
#[derive(Default)]
struct Cost {
    time: Duration,
    jvm_megabytes: Option<u64>,
    /// For each test, whether all its invocations passed or were skipped.
    passed: BTreeMap<TestId, bool>,
}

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
            plain.run(workers, run(), &selectors, None)?;
        }
        let (started, probed) = (Instant::now(), tempfile::tempdir()?);
        let program = add_probes(&build, module, probed.path())?;
        let constants_of = program.classes(Origin::Test).map(String::from).collect();
        let options = Options { constants_of, ..Options::default() };
        let mut run = run();
        run.classpath.insert(0, probed.path().to_owned());
        traced.time += started.elapsed();
        let mut follow = |result: &TestResult| {
            let started = Instant::now();
            let run = replay(&program, &result.recording.trace, &options);
            tally.add(&result.id, &run, started.elapsed());
        };
        traced.run(workers, run, &selectors, Some(&mut follow))?;
    }
    ensure!(!traced.passed.is_empty(), "no test ran");
    let report = tally.report(arguments.top) + &costs(&plain, &traced);
    io::stdout().write_all(report.as_bytes())?;
    ensure!(tally.mismatches == 0, "replay disagrees with the JVM");
    Ok(())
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
    let (mut program, probes) = (Program::new(), Probes { trace: true, ..Probes::default() });
    for entry in module.test_run.classpath.iter().rev() {
        let Some(origin) = origin(entry) else { continue };
        let mut classes = read_classes(entry)?;
        classes.retain(|class| program.add(origin, &class.bytes).is_ok());
        probed::write(folder, &Vec::from_iter(classes.iter().map(|class| (class, probes))))?;
    }
    Ok(program)
}

impl Cost {
    fn run(
        &mut self,
        workers: &Workers,
        run: TestRun,
        selectors: &[Selector],
        on_trace: Option<&mut dyn FnMut(&TestResult)>,
    ) -> Result<()> {
        let request = RunRequest {
            classpath: Vec::new(),
            selectors: selectors.to_vec(),
            time_limit: TIME_LIMIT,
            time_limit_after_hang: TIME_LIMIT,
            watch: Watch { trace: on_trace.is_some(), ..Watch::default() },
        };
        let started = Instant::now();
        let mut runner = workers.runner(&RunnerSpec { run, reloaded: Vec::new() })?;
        let results = match on_trace {
            Some(on_trace) => runner.stream(&request, on_trace)?,
            None => runner.stream(&request, &mut |_| {})?,
        };
        self.time += started.elapsed();
        self.jvm_megabytes = self.jvm_megabytes.max(memory::test_jvm_peak());
        for TestResult { id, verdict, .. } in results {
            *self.passed.entry(id).or_insert(true) &=
                matches!(verdict, Verdict::Passed | Verdict::Skipped);
        }
        Ok(())
    }
}

fn costs(plain: &Cost, traced: &Cost) -> String {
    let megabytes = |peak: Option<u64>| peak.map_or("unknown".into(), |peak| format!("{peak} MB"));
    let (own, jvm) = (megabytes(memory::own_peak()), megabytes(traced.jvm_megabytes));
    let seconds = traced.time.as_secs_f64();
    let mut text = format!("Probing, tracing and replaying: {seconds:.1} s\n");
    text += &format!("Peak memory: {own} in Mendel, {jvm} in the test JVM\n");
    if !plain.passed.is_empty() {
        let (base, jvm) = (plain.time.as_secs_f64(), megabytes(plain.jvm_megabytes));
        text += &format!("Plain run: {base:.1} s, {jvm}; ratio {:.2}\n", seconds / base);
        let differs = |(id, passed): &(&TestId, &bool)| traced.passed.get(id) != Some(passed);
        for (id, passed) in plain.passed.iter().filter(differs) {
            let way = if *passed { "without" } else { "with" };
            text += &format!("Passes only {way} probes: {}#{}\n", id.class, id.method);
        }
    }
    text
}
