//! `cargo xtask bench replay`: runs each module's tests plainly, and then with trace probes.
//! Each trace is replayed as it arrives, and dropped.

use std::io::{self, Write};
use std::time::Instant;

use anyhow::{Result, ensure};
use mendel_jvm::{TestResult, Workers, tuned_for_traces};
use mendel_project::{Cache, Cancel, Jdk};
use mendel_symbolic::run::Origin;
use mendel_symbolic::{Options, replay};

use super::Arguments;
use super::cost::{Cost, Start, costs};
use super::tally::Tally;
use crate::bench::history::export;
use crate::bench::suite::{self, add_library, add_probes, compile_tests};

pub fn run(arguments: &Arguments) -> Result<()> {
    let temporary = tempfile::tempdir()?;
    let folder = std::path::absolute(arguments.scratch.as_deref().unwrap_or(temporary.path()))?;
    let (cache, copy) = (Cache::at(&folder.join("cache"))?, folder.join("copy"));
    let workers = &Workers::new(Jdk::find()?, cache.clone(), Cancel::default(), 1)?;
    export(&arguments.repository, &arguments.revision, &copy)?;
    let build = suite::build(&copy.join(&arguments.dir), &arguments.layout, &cache, workers)?;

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
        let mut program = add_probes(&build, module, probed.path(), false)?;
        let constants_of = program.classes(Origin::Test).map(String::from).collect();
        let options = Options { constants_of, ..Options::default() };
        let mut run = tuned_for_traces(run());
        let is_chosen = |name: &str| arguments.library.iter().any(|it| name.starts_with(it));
        let jars = run.classpath.iter_mut().filter(|entry| entry.is_file());
        for jar in jars.filter(|_| !arguments.library.is_empty()) {
            add_library(jar, is_chosen, &cache, &mut program)?;
        }
        run.classpath.insert(0, probed.path().to_owned());
        let read = |result: TestResult| {
            let started = Instant::now();
            let run = replay(&program, &result.recording.trace, &options);
            tally.add(&result.id, &run, started.elapsed());
        };
        suite::read_meanwhile(read, |on_trace| {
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
