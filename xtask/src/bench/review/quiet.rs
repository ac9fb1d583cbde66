//! A revision against itself. Every test is compared, though none runs changed code, so whatever is
//! reported is noise that got through.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use mendel_review::{Options, STAGE_OF_MINING, review};

use super::workshop::Workshop;
use crate::bench::replay::Cost;
use crate::bench::stopwatch::Stopwatch;
use crate::bench::subject::Subject;
use crate::bench::suite::suites;

pub fn run(subject: &Subject, times: usize, jobs: usize) -> Result<()> {
    let workshop = Workshop::open(subject)?;
    let mut quiet = 0;
    for turn in 1..=times {
        let stopwatch = Stopwatch::default();
        let found = workshop.run(
            Options { jobs, everything: true, ..Options::default() },
            &stopwatch,
            review,
        )?;
        ensure!(found.tests_run > 0, "no test ran");
        let mining = stopwatch.time_in(STAGE_OF_MINING).as_secs_f64();
        let alarms = Vec::from_iter(found.methods.iter().filter(|method| method.is_affected()));
        let is_quiet = alarms.is_empty() && found.findings.is_empty() && found.verdicts.is_empty();
        quiet += usize::from(is_quiet);
        println!(
            "{turn}: {} tests, {}",
            found.tests_run,
            if is_quiet { "quiet" } else { "NOT QUIET" }
        );
        alarms
            .iter()
            .for_each(|method| println!("  {}: {:?}", method.id, method.differences.first()));
        found.verdicts.iter().for_each(|verdict| println!("  {verdict:?}"));
        found.notes.iter().for_each(|note| println!("  {note}"));
        if jobs == 1 {
            let (mining, plain) = (mining / 2.0, plain_run(&workshop)?.as_secs_f64());
            println!(
                "  mining one side: {mining:.2} s = {:.1} times a plain run of {plain:.2} s",
                mining / plain
            );
        }
    }
    println!("Quiet in {quiet} of {times} reviews.");
    Ok(())
}

fn plain_run(workshop: &Workshop) -> Result<Duration> {
    let (build, mut time) = (workshop.build()?, Duration::ZERO);
    for (module, selectors) in suites(&workshop.workers, &build, &[])? {
        let started = Instant::now();
        Cost::default().run(&workshop.workers, module.test_run.clone(), &selectors, None)?;
        time += started.elapsed();
    }
    Ok(time)
}
