//! `cargo xtask bench replay`: runs each module's tests plainly, and then with trace probes.
//! Each trace is replayed as it arrives, and dropped.

use std::io::{self, Write};
use std::time::Instant;

use anyhow::{Result, ensure};
use mendel_jvm::TestResult;
use mendel_project::Cache;
use mendel_symbolic::run::Origin;
use mendel_symbolic::{Options, replay};

use super::Arguments;
use super::cost::{Cost, Start, costs};
use super::tally::Tally;
use crate::bench::history::export;
use crate::bench::suite::{self, Traced};

pub fn run(arguments: &Arguments) -> Result<()> {
    let temporary = tempfile::tempdir()?;
    let folder = arguments.subject.folder(&temporary)?;
    let (cache, copy) = (Cache::at(&folder.join("cache"))?, folder.join("copy"));
    let workers = &suite::workers(&cache, 1)?;
    export(&arguments.subject.repository, &arguments.subject.revision, &copy)?;
    let build = suite::build(
        &copy.join(&arguments.subject.dir),
        &arguments.subject.layout,
        &cache,
        workers,
    )?;

    let (mut plain, mut traced, mut tally) = (Cost::default(), Cost::default(), Tally::default());
    for (module, selectors) in suite::suites(workers, &build, &arguments.only)? {
        let run = || module.test_run.clone();
        if !arguments.no_plain {
            // This builds the framework's adapter, which would otherwise count as the plain run's.
            Cost::default().run(workers, run(), &selectors[..1], None)?;
            let started = Start::now();
            plain.run(workers, run(), &selectors, None)?;
            plain.add_since(started);
        }
        let started = Start::now();
        let mut probed = Traced::new(&build, module, false)?;
        if !arguments.library.is_empty() {
            let is_chosen = |name: &str| arguments.library.iter().any(|it| name.starts_with(it));
            probed.add_libraries(is_chosen, &cache)?;
        }
        let constants_of = probed.program.classes(Origin::Test).map(String::from).collect();
        let options = Options { constants_of, ..Options::default() };
        let read = |result: TestResult| {
            let started = Instant::now();
            let run = replay(&probed.program, &result.recording.trace, &options);
            tally.add(&result.id, &run, started.elapsed());
        };
        suite::read_meanwhile(read, |on_trace| {
            traced.run(workers, probed.run, &selectors, Some(on_trace))
        })?;
        traced.add_since(started);
    }
    ensure!(!traced.passed.is_empty(), "no test ran");
    let report = tally.report(arguments.top) + &costs(&plain, &traced);
    io::stdout().write_all(report.as_bytes())?;
    ensure!(tally.mismatches == 0, "replay disagrees with the JVM");
    Ok(())
}
