//! Runs a suite, and compares what that takes with and without a trace.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use mendel_java::recording::Watch;
use mendel_jvm::{RunRequest, RunnerSpec, Selector, TestId, TestResult, Verdict, Workers};
use mendel_project::TestRun;

use super::usage::Usage;

const TIME_LIMIT: Duration = Duration::from_secs(300);

/// What one kind of run took, over all modules.
#[derive(Default)]
pub struct Cost {
    time: Duration,
    /// Of this process and the test JVM together.
    processor_seconds: f64,
    jvm_megabytes: Option<u64>,
    /// For each test, whether all its invocations passed or were skipped.
    pub passed: BTreeMap<TestId, bool>,
}

/// The clock, and this process's own processor time.
pub struct Start(Instant, f64);

impl Start {
    pub fn now() -> Self {
        Self(Instant::now(), Usage::own().map_or(0.0, |own| own.processor_seconds))
    }
}

impl Cost {
    pub fn add_since(&mut self, start: Start) {
        self.time += start.0.elapsed();
        self.processor_seconds += Start::now().1 - start.1;
    }

    pub fn run(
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
        let mut runner = workers.runner(&RunnerSpec { run, reloaded: Vec::new() })?;
        let results = match on_trace {
            Some(on_trace) => runner.stream(&request, on_trace)?,
            None => runner.stream(&request, &mut |_| {})?,
        };
        if let Some(jvm) = Usage::of_test_jvm() {
            self.processor_seconds += jvm.processor_seconds;
            self.jvm_megabytes = self.jvm_megabytes.max(Some(jvm.peak_megabytes));
        }
        for TestResult { id, verdict, .. } in results {
            *self.passed.entry(id).or_insert(true) &=
                matches!(verdict, Verdict::Passed | Verdict::Skipped);
        }
        Ok(())
    }
}

pub fn costs(plain: &Cost, traced: &Cost) -> String {
    let megabytes = |peak: Option<u64>| peak.map_or("unknown".into(), |peak| format!("{peak} MB"));
    let (own, jvm) =
        (megabytes(Usage::own().map(|own| own.peak_megabytes)), megabytes(traced.jvm_megabytes));
    let seconds = traced.time.as_secs_f64();
    let mut text = format!("Probing, tracing and replaying: {seconds:.1} s\n");
    text += &format!("Peak memory: {own} in Mendel, {jvm} in the test JVM\n");
    if !plain.passed.is_empty() {
        let (base, jvm) = (plain.time.as_secs_f64(), megabytes(plain.jvm_megabytes));
        text += &format!("Plain run: {base:.1} s, {jvm}; ratio {:.2}\n", seconds / base);
        let (base, used) = (plain.processor_seconds, traced.processor_seconds);
        text +=
            &format!("Processor time: {used:.1} s against {base:.1} s; ratio {:.2}\n", used / base);
        let differs = |(id, passed): &(&TestId, &bool)| traced.passed.get(id) != Some(passed);
        for (id, passed) in plain.passed.iter().filter(differs) {
            let way = if *passed { "without" } else { "with" };
            text += &format!("Passes only {way} probes: {}#{}\n", id.class, id.method);
        }
    }
    text
}
