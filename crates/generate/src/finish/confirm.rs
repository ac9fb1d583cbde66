//! Compiles the tests and runs them under JUnit in a new JVM, on another day and in another time
//! zone: all together, and then one by one backwards. Whatever does not pass is left out.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::Duration;

use mendel_java::recording::Watch;
use mendel_jvm::guarded::GUARDED;
use mendel_jvm::invoke::confining_options;
use mendel_jvm::{
    CompileRequest, RunRequest, Runner, RunnerSpec, Selector, Source, TestId, Verdict, probed,
    tuned_for_traces,
};

use super::bench::ELSEWHERE;
use super::checks::Test;
use crate::error::Result;
use crate::result::TestFile;
use crate::subject::{Site, Subject};
use crate::write::{self, Printed};

const TIME_LIMIT: Duration = Duration::from_secs(20);
/// Leaving tests out may change how the others fare, so each time they are all run again.
const MOST_RUNS: usize = 4;

/// A JVM that starts while the tests are still being finished.
pub(super) fn runner(site: &Site, subject: &Subject, classes: &Path) -> Result<Runner> {
    let mut run = tuned_for_traces(site.module.test_run.clone());
    run.classpath = [classes.to_owned()]
        .into_iter()
        .chain(site.guarded.iter().chain(&site.frameworks).cloned())
        .chain(subject.help.classpath.iter().cloned())
        .collect();
    run.jvm_args
        .retain(|option| !option.starts_with("-javaagent") && !option.starts_with("-agent"));
    run.jvm_args.extend(confining_options(site.scratch.path()));
    if let Some(grants) = subject.help.granted() {
        // In another folder than the search's, so that no test can count on its name.
        let temporary = site.scratch.path().join("confirming");
        fs::create_dir_all(&temporary)?;
        run.jvm_args.push(format!("-Djava.io.tmpdir={}", temporary.display()));
        run.jvm_args.push(format!("-Dmendel.grants={grants}"));
    }
    run.jvm_args.push(format!("-Duser.timezone={}", ELSEWHERE[0].1));
    (run.groups, run.excluded_groups, run.reuse_jvm) = (Vec::new(), Vec::new(), true);
    let workers = site.job.workers.confined_to(site.scratch.path().into());
    Ok(workers.runner(&RunnerSpec { run, reloaded: Vec::new() })?)
}

/// Leaves in `tests` those that the file has.
pub(super) fn confirm(
    site: &Site,
    subject: &Subject,
    tests: &mut Vec<Test>,
    classes: &Path,
    first: Runner,
) -> Result<Option<TestFile>> {
    let mut first = Some(first);
    for _ in 0..MOST_RUNS {
        let Some(printed) = compile(site, subject, tests, classes)? else { return Ok(None) };
        let mut runner = first.take().map_or_else(|| runner(site, subject, classes), Ok)?;
        let failing = failing(&mut runner, &printed)?;
        if failing.is_empty() {
            return Ok(Some(printed.file));
        }
        remove(tests, &failing);
    }
    tests.clear();
    Ok(None)
}

fn remove(tests: &mut Vec<Test>, gone: &BTreeSet<usize>) {
    gone.iter().rev().for_each(|&index| drop(tests.remove(index)));
}

/// A test that javac refuses is tried with raw types and casts, and then given up.
fn compile(
    site: &Site,
    subject: &Subject,
    tests: &mut Vec<Test>,
    classes: &Path,
) -> Result<Option<Printed>> {
    let mut is_raw = vec![false; tests.len()];
    while !tests.is_empty() {
        let printed = write::file(site, subject, tests, &is_raw);
        fs::create_dir_all(classes)?;
        let source =
            Source { path: printed.file.path.clone(), text: printed.file.text.as_str().into() };
        let mut request = CompileRequest {
            sources: vec![source],
            output: Some(classes.into()),
            ..site.compile_request()
        };
        request.classpath.splice(..0, subject.help.classpath.iter().cloned());
        let errors = site.job.workers.compile(&request)?.errors;
        if errors.is_empty() {
            // The guard knows a temporary file only if it has seen it being made.
            if subject.help.granted().is_some() {
                let own = probed::read_classes(classes)?;
                let own =
                    own.iter().filter(|it| it.name().starts_with(&format!("{}$", printed.class)));
                probed::write(classes, &Vec::from_iter(own.map(|class| (class, GUARDED))))?;
            }
            return Ok(Some(printed));
        }
        let mut blamed = BTreeSet::new();
        for error in &errors {
            tracing::debug!(%error, line = printed.file.text.lines().nth(error.line.saturating_sub(1) as usize), "a test does not compile");
            blamed.extend(
                printed.lines.iter().position(|lines| lines.contains(&(error.line as usize))),
            );
        }
        if blamed.is_empty() {
            tests.clear();
        }
        let hopeless = BTreeSet::from_iter(
            blamed.into_iter().filter(|&it| std::mem::replace(&mut is_raw[it], true)),
        );
        hopeless.iter().rev().for_each(|&index| drop(is_raw.drain(index..=index)));
        remove(tests, &hopeless);
    }
    Ok(None)
}

fn failing(runner: &mut Runner, printed: &Printed) -> Result<BTreeSet<usize>> {
    let (class, names) = (&printed.class, &printed.file.tests);
    let alone =
        names.iter().rev().map(|name| Some(TestId { class: class.clone(), method: name.clone() }));
    let mut passes = vec![0; names.len()];
    for only in [None].into_iter().chain(alone) {
        let request = RunRequest {
            classpath: Vec::new(),
            selectors: vec![Selector { root: class.clone(), only }],
            time_limit: TIME_LIMIT,
            time_limit_after_hang: TIME_LIMIT / 4,
            watch: Watch { clock_shift_millis: ELSEWHERE[1].0, ..Watch::default() },
        };
        for result in runner.run(&request, &mut |_| {})? {
            match (names.iter().position(|name| *name == result.id.method), &result.verdict) {
                (Some(index), Verdict::Passed) => passes[index] += 1,
                (_, Verdict::Failed(thrown)) => {
                    tracing::debug!(result.id.method, why = thrown.headline(), "a test fails")
                }
                (_, verdict) => tracing::debug!(result.id.method, ?verdict, "a test does not pass"),
            }
        }
    }
    Ok((0..names.len()).filter(|&index| passes[index] < 2).collect())
}
