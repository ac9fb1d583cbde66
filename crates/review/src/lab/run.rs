//! Runs one side's tests, in that side's folder, on either source.

use std::time::Instant;

use mendel_java::names::simple_name;
use mendel_java::recording::Watch;
use mendel_java::value::TypeName;
use mendel_jvm::{RunRequest, Runner, RunnerSpec, Selector, TestResult, Verdict, tuned_for_traces};

use mendel_suite::reach::Tracker;

use super::prepare::{Lab, Setup};
use super::probing::Sampling;
use crate::code::RoutineId;
use crate::error::{Result, ReviewError};
use crate::sides::Rev;

/// After one test has hung, the same fault is likely to hang others.
const PATIENCE_AFTER_HANG: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Isolation {
    /// As in the build.
    NewJvm,
    /// Both sources share a JVM, and so whatever is constant in one: its start time, its hash salts.
    FreshLoader,
}

pub struct Bench<'a> {
    lab: &'a Lab<'a>,
    unit: usize,
    tests: Rev,
    isolation: Isolation,
    runner: Option<Runner>,
    runs: u32,
    /// Of the runs in which its tests met their own source.
    pub tracker: Tracker,
}

/// How a test ended, as far as a review cares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    /// It was skipped, or does not fit this source.
    Absent,
    /// With the first line of its failure.
    Failed(String),
    /// It cost the JVM, and the text says how.
    Lost(&'static str),
}

impl<'a> Bench<'a> {
    pub fn new(lab: &'a Lab<'a>, unit: usize, tests: Rev, isolation: Isolation) -> Self {
        Self { lab, unit, tests, isolation, runner: None, runs: 0, tracker: Tracker::default() }
    }

    pub fn run(
        &mut self,
        source: Rev,
        selectors: Vec<Selector>,
        sampling: &dyn Fn(RoutineId) -> Sampling,
        on_result: &mut dyn FnMut(&TestResult),
    ) -> Result<()> {
        let (lab, setup) = (self.lab, Setup { source, tests: self.tests });
        if lab.job.cancel.is_cancelled() {
            return Err(ReviewError::Cancelled);
        }
        let (Some(module), false) = (lab.module(self.unit, self.tests), selectors.is_empty())
        else {
            return Ok(());
        };
        let mut spec =
            RunnerSpec { run: tuned_for_traces(module.test_run.clone()), reloaded: Vec::new() };
        let mut classpath = Vec::new();
        match (lab.scope.units[self.unit].modules.zipped(), self.isolation) {
            (None, _) => {}
            (Some(modules), Isolation::NewJvm) => {
                spec.run.classpath = lab.classpath(modules, setup)
            }
            (Some(modules), Isolation::FreshLoader) => {
                spec.reloaded = lab.reloaded(modules, Setup { source: self.tests, ..setup });
                spec.run.reuse_jvm = true;
                classpath = lab.reloaded(modules, setup);
            }
        }
        let mut runner = self.runner.take().map_or_else(|| lab.job.workers.runner(&spec), Ok)?;
        runner.left_out = lab.spared.tests(self.unit).to_vec();
        let mut values = lab.watch(setup, sampling);
        self.runs += 1;
        values.skipped_hashes = 2 * self.runs + source as u32;
        let time_limit = lab.job.options.test_time_limit;
        let request = RunRequest {
            classpath,
            selectors,
            time_limit,
            time_limit_after_hang: time_limit / PATIENCE_AFTER_HANG,
            watch: Watch { values, ..Watch::default() },
        };
        let started = Instant::now();
        let is_native = source == self.tests && self.isolation == Isolation::NewJvm;
        let mut follow = |result: &TestResult| {
            if is_native {
                self.tracker.add(result);
            }
            on_result(result);
        };
        let tests = runner.stream(&request, &mut follow)?.len();
        if is_native {
            self.tracker.collect(&mut runner);
        }
        tracing::debug!(?setup, tests, took = ?started.elapsed(), "ran");
        self.runner = (self.isolation == Isolation::FreshLoader).then_some(runner);
        Ok(())
    }
}

impl Outcome {
    pub fn of(result: &TestResult, setup: Setup) -> Self {
        let is_misfit = |classes: &[TypeName]| {
            let is = |name: &str| classes.iter().any(|it| it.binary == name);
            setup.source != setup.tests
                && (is("java.lang.IncompatibleClassChangeError")
                    || is("java.lang.NoClassDefFoundError"))
        };
        match &result.verdict {
            _ if !result.recording.stubs.is_empty() => Self::Absent,
            Verdict::Passed => Self::Passed,
            Verdict::Skipped => Self::Absent,
            Verdict::Failed(thrown) if is_misfit(&thrown.classes) => Self::Absent,
            Verdict::Failed(thrown) => {
                let class = thrown.classes.first().map_or("", |it| simple_name(&it.binary));
                let message = thrown.message.as_ref().map(ToString::to_string).unwrap_or_default();
                Self::Failed(
                    message
                        .trim()
                        .lines()
                        .next()
                        .map_or_else(|| class.to_owned(), |line| format!("{class}: {line}")),
                )
            }
            Verdict::Hung(_) => Self::Lost("did not end in time"),
            Verdict::Exited(_) => Self::Lost("ended the JVM"),
            Verdict::OutOfMemory => Self::Lost("ran out of memory"),
            Verdict::Flooded => Self::Lost("printed without end"),
        }
    }

    /// Absent unless it came to a verdict.
    pub fn passes(&self) -> Option<bool> {
        match self {
            Self::Passed => Some(true),
            Self::Failed(_) => Some(false),
            Self::Absent | Self::Lost(_) => None,
        }
    }
}
