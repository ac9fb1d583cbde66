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
use super::rows::{self, Row};
use super::subjects::{self, Subject};
use crate::bench::log;

pub fn run(arguments: &Arguments) -> Result<()> {
    if arguments.verbose {
        log::start();
    }
    let libraries = env::split_paths(&arguments.classpath).map(|it| it.canonicalize());
    let libraries: Vec<PathBuf> =
        libraries.collect::<Result<_, _>>().context("an entry of --classpath is missing")?;
    let (jdk, mut all) = (Jdk::find()?, Vec::new());
    println!("{}", rows::HEADER);
    for subject in subjects::choose(arguments)? {
        let classpath = [std::slice::from_ref(&subject.jar), &libraries].concat();
        for &seed in &arguments.seeds {
            let row = measure(arguments, &jdk, &subject, &classpath, seed)
                .with_context(|| subject.class.clone())?;
            println!("{row}");
            all.push(row);
        }
    }
    print!("\n{}", rows::summary(&all, arguments.reruns));
    Ok(())
}

fn measure(
    arguments: &Arguments,
    jdk: &Jdk,
    subject: &Subject,
    classpath: &[PathBuf],
    seed: u64,
) -> Result<Row> {
    let mut row = Row { class: subject.class.clone(), seed, ..Row::default() };
    let kept = arguments.keep.as_ref().map(|it| it.join(format!("{}-{seed}.java", subject.class)));
    let text = match &kept {
        Some(path) if arguments.judge_only => fs::read_to_string(path)?,
        _ => {
            let start = Instant::now();
            let generated = generate_for(arguments, jdk, subject, classpath, seed)?;
            (row.seconds, row.sequences) = (start.elapsed().as_secs_f64(), generated.sequences_run);
            let open = generated
                .uncovered
                .iter()
                .map(|it| format!("{}:{}", it.method.name, it.line.unwrap_or(0)));
            tracing::debug!(refused = ?generated.refused, "uncovered: {}", Vec::from_iter(open).join(" "));
            generated.file.unwrap_or_default().text
        }
    };
    if let (Some(folder), Some(path)) = (&arguments.keep, &kept) {
        fs::create_dir_all(folder)?;
        fs::write(path, &text)?;
    }
    (row.tests, row.lines) = (text.matches("    @Test\n").count(), text.lines().count());

    let court = Court::open(arguments, jdk, subject, &text, classpath)?;
    let mut failures;
    (row.covered, row.branches, failures) = court.jacoco()?;
    for turn in 1..=arguments.reruns {
        failures.extend(court.run(turn, None)?);
    }
    failures.iter().for_each(|failure| eprintln!("{failure}"));
    // PIT refuses a suite that fails.
    if failures.is_empty() {
        (row.killed, row.mutants) = court.pit()?;
    }
    Ok(Row { failures: failures.len(), ..row })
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
        cancel: &cancel,
    };
    let mut found = None;
    generate::<anyhow::Error>(&job, &mut |generated| {
        found = Some(generated);
        Ok(())
    })?;
    found.context("the generator gave no result")
}
