//! `cargo xtask bench repair`: replays each pair in turn and prints what was found.
//! A pair that cannot be replayed is named and fails the command, but does not stop the others.

use std::fs::File;
use std::io::{self, Write};
use std::num::NonZero;
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use mendel_project::Cache;

use super::replay::Replay;
use super::report::{self, Replayed, Row};
use super::{Arguments, race};
use crate::bench::history::{Scratch, pairs};
use crate::bench::maven;
use crate::bench::suite;

pub fn run(arguments: &Arguments) -> Result<()> {
    if arguments.verbose {
        crate::bench::log::start();
    }
    let pairs = pairs(arguments)?;
    ensure!(!pairs.is_empty(), "no commit in that range changes both main code and existing tests");
    let mut table: Box<dyn Write> = match &arguments.rows {
        Some(path) => {
            Box::new(File::create(path).with_context(|| format!("cannot write {path:?}"))?)
        }
        None => Box::new(io::sink()),
    };
    table.write_all(report::HEADER.as_bytes())?;
    let binary =
        arguments.against_maven.then(|| maven::binary(arguments.mendel.as_deref())).transpose()?;

    let started = Instant::now();
    let folder = tempfile::tempdir()?;
    let scratch = &Scratch::create(&arguments.repository, folder.path().join("project"))?;
    let cache = &Cache::at(&folder.path().join("cache"))?;
    let jobs = thread::available_parallelism().map_or(1, NonZero::get);
    let workers = &suite::workers(cache, jobs)?;
    workers.warm_up();

    let mut out = io::stdout();
    let mut all: Vec<Replayed> = Vec::new();
    let mut failures = 0;
    for pair in &pairs {
        write!(out, "{} -> {}: ", pair.old.label, pair.new.label)?;
        out.flush()?;
        let mut replay = || -> Result<()> {
            let stage = &scratch.stage(pair, arguments)?;
            let replayed = Replay { arguments, scratch, stage, workers, cache }.run()?;
            writeln!(out, "{}", report::line(&replayed))?;
            for row in &replayed.rows {
                table.write_all(row.tab_separated(pair).as_bytes())?;
            }
            if arguments.show {
                let diffs: String = replayed.rows.iter().filter_map(Row::disagreement).collect();
                write!(out, "{diffs}")?;
            }
            let race =
                binary.as_ref().map(|it| race::race(it, arguments, scratch, stage, &replayed.rows));
            all.push(replayed);
            if let Some(race) = race {
                writeln!(out, "{}", race?)?;
            }
            Ok(())
        };
        if let Err(error) = replay() {
            failures += 1;
            writeln!(out, "error: {error:#}")?;
        }
    }

    let repairing: f64 = all.iter().map(|replayed| replayed.time.as_secs_f64()).sum();
    writeln!(out, "{}", report::summary(&all))?;
    writeln!(out, "Pairs replayed: {} of {}", all.len(), pairs.len())?;
    let total = started.elapsed().as_secs_f64();
    writeln!(out, "Time: {repairing:.1} s repairing, {total:.1} s with the checks")?;
    ensure!(failures == 0, "{failures} of the pairs ended in an error");
    Ok(())
}
