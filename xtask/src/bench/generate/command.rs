//! Generates for each class and seed, from a cold start, and prints a row as each is judged.

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Context, Result};
use mendel_generate::result::Generated;
use mendel_generate::{Job, Options, generate};
use mendel_jvm::Workers;
use mendel_project::{Cache, Cancel, Jdk, NoProgress, Plain, Project, Settings, Z3};

use super::Arguments;
use super::judges::Court;
use super::subjects::{self, Subject};
use crate::bench::log;

#[derive(Default)]
struct Totals {
    coverages: Vec<f64>,
    seconds: Vec<f64>,
    covered: usize,
    lines: usize,
    tests: usize,
    failures: usize,
    killed: usize,
    mutants: usize,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    if arguments.verbose {
        log::start();
    }
    let (jdk, mut totals) = (Jdk::find()?, Totals::default());
    println!(
        "class\tseed\tcovered\tbranches\ttests\tlines\tdiscarded\tsequences\tseconds\tfailures\tkilled\tmutants"
    );
    for subject in subjects::choose(arguments)? {
        for &seed in &arguments.seeds {
            measure(arguments, &jdk, &subject, seed, &mut totals)
                .with_context(|| subject.class.clone())?;
        }
    }
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len().max(1) as f64;
    let Totals { covered, lines, tests, failures, killed, mutants, .. } = totals;
    println!(
        "\nMean branch coverage: {:.1}% over {} runs",
        100.0 * mean(&totals.coverages),
        totals.coverages.len()
    );
    println!("Mean time from start to tests: {:.1} s", mean(&totals.seconds));
    println!(
        "Lines for each covered branch: {:.2} ({lines} for {covered})",
        lines as f64 / covered.max(1) as f64
    );
    println!("Failures: {failures} in {} runs of each of {tests} tests", arguments.reruns + 1);
    if mutants > 0 {
        println!(
            "Killed in covered lines: {killed} of {mutants} ({:.1}%)",
            100.0 * killed as f64 / mutants as f64
        );
    }
    Ok(())
}

fn measure(
    arguments: &Arguments,
    jdk: &Jdk,
    subject: &Subject,
    seed: u64,
    totals: &mut Totals,
) -> Result<()> {
    let others = env::split_paths(&arguments.classpath).map(|it| it.canonicalize());
    let mut classpath = vec![subject.jar.clone()];
    classpath.extend(
        others.collect::<Result<Vec<_>, _>>().context("an entry of --classpath is missing")?,
    );
    let start = Instant::now();
    let generated = generate_for(arguments, jdk, subject, &classpath, seed)?;
    let seconds = start.elapsed().as_secs_f64();

    let court = Court::open(arguments, jdk, subject, generated.file.as_ref(), &classpath)?;
    let (covered, branches, mut failures) = court.jacoco()?;
    for turn in 1..=arguments.reruns {
        failures.extend(court.run(turn, None)?);
    }
    failures.iter().for_each(|failure| eprintln!("{failure}"));
    let pit = court.pit()?;
    let file = generated.file.unwrap_or_default();
    if let (Some(folder), Some(name)) = (&arguments.keep, file.path.file_name()) {
        fs::create_dir_all(folder)?;
        fs::write(folder.join(name), &file.text)?;
    }
    let open =
        generated.uncovered.iter().map(|it| format!("{}:{}", it.method.name, it.line.unwrap_or(0)));
    tracing::debug!(refused = ?generated.refused, "uncovered: {}", Vec::from_iter(open).join(" "));
    let (tests, lines) = (file.tests.len(), file.text.lines().count());
    println!(
        "{}\t{seed}\t{covered}\t{branches}\t{tests}\t{lines}\t{}\t{}\t{seconds:.1}\t{}\t{}",
        subject.class,
        generated.discarded,
        generated.sequences_run,
        failures.len(),
        pit.map_or("\t".into(), |(killed, mutants)| format!("{killed}\t{mutants}")),
    );
    totals.coverages.push(if branches == 0 { 1.0 } else { covered as f64 / branches as f64 });
    totals.seconds.push(seconds);
    totals.covered += covered;
    totals.lines += lines;
    totals.tests += tests;
    totals.failures += failures.len();
    totals.killed += pit.map_or(0, |it| it.0);
    totals.mutants += pit.map_or(0, |it| it.1);
    Ok(())
}

fn generate_for(
    arguments: &Arguments,
    jdk: &Jdk,
    subject: &Subject,
    classpath: &[PathBuf],
    seed: u64,
) -> Result<Generated> {
    let (cache, cancel, folder) = (Cache::open()?, Cancel::default(), tempfile::tempdir()?);
    let workers = Workers::new(jdk.clone(), cache.clone(), cancel.clone(), arguments.jobs)?;
    workers.warm_up();
    let plain = Some(Plain { classpath: classpath.into(), ..Plain::default() });
    let project = Project::open(
        Settings { dir: folder.path().into(), plain, ..Settings::default() },
        &cache,
        jdk,
    )?;
    let options = Options {
        targets: vec![subject.class.clone()],
        budget: Duration::from_secs(arguments.budget),
        seed,
        jobs: arguments.jobs,
        z3: Z3::optional(None, &cache, &cancel)?,
        ..Options::default()
    };
    let job = Job {
        project: &project,
        workers: &workers,
        cache: &cache,
        options,
        progress: &NoProgress,
        stop: &cancel,
    };
    let mut found = None;
    generate::<anyhow::Error>(&job, &mut |generated| {
        found = Some(generated);
        Ok(())
    })?;
    found.context("the generator gave no result")
}
