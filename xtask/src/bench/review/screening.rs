//! Draws faults at random from the lines that the suite runs, and keeps those that it passes with.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use mendel_bytecode::Probes;
use mendel_java::names::outermost;
use mendel_java::source::line_number;
use mendel_jvm::probed::{self, read_classes};
use mendel_jvm::{
    CompileRequest, RunRequest, Runner, RunnerSpec, Selector, Source, TestId, TestResult,
};
use mendel_project::Module;

use super::mutations::{Mutation, mutations};
use super::workshop::Workshop;
use crate::bench::suite::suites;

const FIRST_TIME_LIMIT: Duration = Duration::from_secs(120);
/// A fault that makes a test slower than this, and five times as slow as any was, counts as caught.
const LEAST_TIME_LIMIT: Duration = Duration::from_secs(2);

pub struct Fault {
    /// From the project's root.
    pub file: PathBuf,
    pub mutation: Mutation,
}

struct Screen<'a> {
    module: &'a Module,
    runner: Runner,
    time_limit: Duration,
}

/// What the suite does without a fault.
#[derive(Default)]
struct Baseline {
    /// The test classes that run each line of each top-level class.
    roots: BTreeMap<(String, u32), BTreeSet<String>>,
    durations: BTreeMap<String, Duration>,
    failing: BTreeSet<TestId>,
}

/// In the first module that has main code and tests. Also returns how many faults the suite caught.
pub fn survivors(
    workshop: &Workshop,
    count: usize,
    seed: u64,
    takes_unrun: bool,
) -> Result<(Vec<Fault>, usize)> {
    let (build, workers) = (workshop.build()?, &workshop.workers);
    let (module, selectors) = suites(workers, &build, &[])?
        .into_iter()
        .find(|(module, _)| !module.main.is_empty())
        .context("no module has main code and tests")?;
    let reloaded = vec![module.test_output.clone(), module.main_output.clone()];
    let runner = workers.runner(&RunnerSpec { run: module.test_run.clone(), reloaded })?;
    let mut screen = Screen { module, runner, time_limit: FIRST_TIME_LIMIT };
    let classes = read_classes(&module.main_output)?;
    let with_lines =
        Vec::from_iter(classes.iter().map(|class| (class, Probes { lines: true, ..Probes::NONE })));
    let results = screen.run(&probed::cached(&workshop.cache, &with_lines)?, selectors)?;
    screen.time_limit =
        results.iter().map(|it| 5 * it.duration).fold(LEAST_TIME_LIMIT, Duration::max);
    let baseline = Baseline::of(&results);

    let mut request = CompileRequest::read(&module.main[0], &module.encoding)?;
    request.classpath.insert(0, module.main_output.clone());
    let sources = std::mem::take(&mut request.sources);
    let mut candidates =
        Vec::from_iter(sources.iter().flat_map(|source| baseline.candidates(source, takes_unrun)));
    fastrand::Rng::with_seed(seed).shuffle(&mut candidates);
    let (mut survivors, mut caught) = (Vec::new(), 0);
    for (source, mutation, roots) in candidates {
        let output = workshop.cache.scratch()?;
        let sources =
            vec![Source { path: source.path.clone(), text: mutation.apply(&source.text).into() }];
        if !workers
            .compile(&CompileRequest {
                sources,
                output: Some(output.path().into()),
                ..request.clone()
            })?
            .errors
            .is_empty()
        {
            continue;
        }
        // A line without code of its own, such as a constant's, may matter to any test.
        let all = BTreeSet::from_iter(baseline.durations.keys().cloned());
        if screen.passes(output.path(), if roots.is_empty() { &all } else { roots }, &baseline)? {
            survivors.push(Fault { file: source.path.strip_prefix(&build.root)?.into(), mutation });
        } else {
            caught += 1;
        }
        if survivors.len() == count {
            break;
        }
    }
    Ok((survivors, caught))
}

impl Baseline {
    fn of(results: &[TestResult]) -> Self {
        let mut baseline = Self::default();
        for result in results {
            *baseline.durations.entry(result.root.clone()).or_default() += result.duration;
            baseline.failing.extend(result.fails().then(|| result.id.clone()));
            for (class, line) in &result.recording.lines {
                let top_level = class.rsplit('.').next().map(outermost).unwrap_or_default();
                baseline
                    .roots
                    .entry((top_level.to_owned(), *line))
                    .or_default()
                    .insert(result.root.clone());
            }
        }
        baseline
    }

    fn candidates<'a>(
        &'a self,
        source: &'a Source,
        takes_unrun: bool,
    ) -> Vec<(&'a Source, Mutation, &'a BTreeSet<String>)> {
        static NONE: BTreeSet<String> = BTreeSet::new();
        let class = source.path.file_stem().unwrap_or_default().to_string_lossy();
        let with_roots = |mutation: Mutation| {
            let roots = self
                .roots
                .get(&(class.to_string(), line_number(&source.text, mutation.span.start)))
                .or(takes_unrun.then_some(&NONE))?;
            Some((source, mutation, roots))
        };
        mutations(&source.text).into_iter().filter_map(with_roots).collect()
    }
}

impl Screen<'_> {
    fn run(&mut self, first: &Path, selectors: Vec<Selector>) -> Result<Vec<TestResult>> {
        let classpath =
            vec![first.into(), self.module.test_output.clone(), self.module.main_output.clone()];
        let (time_limit, time_limit_after_hang) = (self.time_limit, Duration::from_millis(100));
        Ok(self.runner.run(
            &RunRequest {
                classpath,
                selectors,
                time_limit,
                time_limit_after_hang,
                watch: Default::default(),
            },
            &mut |_| {},
        )?)
    }

    /// The quickest classes go first, since most faults are caught by almost any test.
    fn passes(
        &mut self,
        faulty: &Path,
        roots: &BTreeSet<String>,
        baseline: &Baseline,
    ) -> Result<bool> {
        let mut roots =
            Vec::from_iter(roots.iter().map(|root| Selector { root: root.clone(), only: None }));
        roots.sort_by_key(|it| baseline.durations[&it.root]);
        let mut size = 1;
        while !roots.is_empty() {
            let results = self.run(faulty, roots.drain(..size.min(roots.len())).collect())?;
            if results.iter().any(|it| it.fails() && !baseline.failing.contains(&it.id)) {
                return Ok(false);
            }
            size *= 4;
        }
        Ok(true)
    }
}
