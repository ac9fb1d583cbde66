//! Runs tests in a JVM, and replaces that JVM whenever a test costs it.
//! The caller sees one stream of results, however many workers it took.

use std::path::PathBuf;
use std::time::Duration;

use mendel_java::recording::{Recording, Watch};
use mendel_project::TestRun;
use serde_json::json;

use super::agenda::{Agenda, spelled};
use super::attempt::{Attempt, Overdue, verdict};
use super::events::Event;
use super::session::{OUTPUT_LIMIT, Starting};
use crate::error::JvmError;
use crate::process::{Received, Worker};
use crate::results::{Entrant, Selector, TestId, TestResult, Verdict};
use crate::workers::Workers;

/// How long a hung JVM gets to say where it is.
const INSPECTION_LIMIT: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RunnerSpec {
    pub run: TestRun,
    /// The entries of `run.classpath` to keep off the system class path.
    pub reloaded: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct RunRequest {
    /// For a fresh loader above the system one. If empty, the system loader is used.
    pub classpath: Vec<PathBuf>,
    pub selectors: Vec<Selector>,
    /// For each test, and for each class's set-up and tear-down.
    pub time_limit: Duration,
    /// Takes its place once something in this request has hung.
    pub time_limit_after_hang: Duration,
    pub watch: Watch,
}

/// Serves one revision, module and set of JVM options. Dropping it ends its JVM.
pub struct Runner {
    workers: Workers,
    spec: RunnerSpec,
    starting: Option<Starting>,
    idle: Option<Worker>,
    /// What classes with entry probes have reported.
    pub entered: Vec<(Entrant, Vec<i32>)>,
    /// Single tests that do not run even if their root is selected.
    pub left_out: Vec<Selector>,
}

/// How a worker's attempt at an agenda ended.
enum Ending {
    Done,
    Lost { verdict: Verdict, overdue: Option<usize>, recording: Box<Recording> },
}

impl Runner {
    pub(crate) fn start(workers: Workers, spec: RunnerSpec) -> Result<Self, JvmError> {
        let starting = Some(Starting::launch(&workers, &spec)?);
        Ok(Self { workers, spec, starting, idle: None, entered: Vec::new(), left_out: Vec::new() })
    }

    /// Runs the selected tests. Each result goes to `on_result` as soon as it is known.
    pub fn run(
        &mut self,
        request: &RunRequest,
        on_result: &mut dyn FnMut(&TestResult),
    ) -> Result<Vec<TestResult>, JvmError> {
        self.work_through(request, Agenda::new(&request.selectors, on_result))
    }

    /// Like [`run`](Self::run), but only `on_result` sees the recordings, so that the traces of a
    /// whole suite need not fit in memory.
    pub fn stream(
        &mut self,
        request: &RunRequest,
        on_result: &mut dyn FnMut(&TestResult),
    ) -> Result<Vec<TestResult>, JvmError> {
        let mut agenda = Agenda::new(&request.selectors, on_result);
        agenda.keeps_recordings = false;
        self.work_through(request, agenda)
    }

    fn work_through(
        &mut self,
        request: &RunRequest,
        mut agenda: Agenda,
    ) -> Result<Vec<TestResult>, JvmError> {
        // The probes keep one recording for all threads.
        agenda.one_at_a_time = request.watch != Watch::default();
        for Selector { root, only } in &self.left_out {
            only.iter().for_each(|test| _ = agenda.skip(root, spelled(test)));
        }
        let mut limit = request.time_limit;
        while !agenda.roots.is_empty() {
            let worker = self.take_worker()?;
            let share = if self.spec.run.reuse_jvm { agenda.roots.len() } else { 1 };
            let roots = &agenda.roots[..share];
            let names: Vec<String> = roots.iter().map(|root| root.class.clone()).collect();
            worker.send(&json!({
                "classpath": Vec::from_iter(request.classpath.iter().map(|p| p.to_string_lossy())),
                "roots": roots,
                "separately": agenda.separately,
                "one_at_a_time": agenda.one_at_a_time,
                "watch": request.watch,
            }));
            let mut attempt = Attempt::new();
            match follow(&worker, &mut attempt, &mut agenda, limit)? {
                Ending::Done => {
                    names.iter().for_each(|root| agenda.complete(root));
                    self.idle = self.spec.run.reuse_jvm.then_some(worker);
                }
                Ending::Lost { verdict, overdue, recording } => {
                    tracing::debug!(?verdict, "a runner was lost");
                    drop(worker);
                    let reported = agenda.results.len();
                    attempt.blame(&verdict, overdue, &recording, &mut agenda);
                    if matches!(verdict, Verdict::Hung(_)) && agenda.results.len() > reported {
                        limit = request.time_limit_after_hang;
                    }
                }
            }
        }
        self.entered.append(&mut agenda.entered);
        Ok(agenda.results)
    }

    fn take_worker(&mut self) -> Result<Worker, JvmError> {
        // A thread that a test left behind may have ended the JVM in the meantime.
        if let Some(worker) = self.idle.take().filter(|worker| !worker.process.has_ended()) {
            return Ok(worker);
        }
        let starting = self.starting.take();
        starting.map_or_else(|| Starting::launch(&self.workers, &self.spec), Ok)?.wait()
    }
}

fn follow(
    worker: &Worker,
    attempt: &mut Attempt,
    agenda: &mut Agenda,
    limit: Duration,
) -> Result<Ending, JvmError> {
    let mut last_recording = Recording::default();
    // The worker counts what goes to `System.out`; this catches what goes around it.
    let mut printed_before = worker.process.printed_bytes();
    let lost = loop {
        let event = match worker.receive()? {
            Received::Message(event) => event,
            Received::Ended => break Verdict::Exited(worker.process.exit_code()),
            Received::Silence if worker.process.printed_bytes() - printed_before > OUTPUT_LIMIT => {
                break Verdict::Flooded;
            }
            Received::Silence => match attempt.overdue(limit) {
                Some(overdue) => return inspect(worker, &overdue, agenda),
                None => continue,
            },
        };
        printed_before = worker.process.printed_bytes();
        match event {
            Event::Discovering { roots } => attempt.search(roots),
            Event::Planned { nodes } => attempt.plan(nodes),
            Event::Started { node, recording } => attempt.start(node, recording),
            Event::Finished { node, skipped, thrown, recording } => {
                attempt.finish(node, verdict(skipped, thrown), recording, agenda);
            }
            Event::Completed { roots } => {
                roots.iter().for_each(|root| agenda.complete(root));
                attempt.search(Vec::new());
            }
            Event::Values(values) => agenda.values.push(values),
            Event::Entered { by, methods } => agenda.entered.push((entrant(by), methods)),
            Event::Initialized { initializer, methods } => {
                agenda.entered.push((Entrant::Initializer(initializer), methods));
            }
            Event::Done {} => return Ok(Ending::Done),
            Event::LastRecording { recording } => last_recording = recording,
            Event::OutOfMemory {} => break Verdict::OutOfMemory,
            Event::Flooded {} => break Verdict::Flooded,
            Event::Crashed { words } if attempt.is_running_something() => {
                tracing::debug!(words, "an error escaped the test framework");
                break Verdict::Exited(None);
            }
            Event::Crashed { words } => return Err(JvmError::WorkerFailed { words }),
            Event::Ready { .. } | Event::Stack { .. } => {}
        }
    };
    Ok(Ending::Lost { verdict: lost, overdue: None, recording: Box::new(last_recording) })
}

fn entrant([root, class, method]: [String; 3]) -> Entrant {
    let only = (!method.is_empty()).then_some(TestId { class, method });
    if root.is_empty() { Entrant::Search } else { Entrant::Selected(Selector { root, only }) }
}

fn inspect(worker: &Worker, overdue: &Overdue, agenda: &mut Agenda) -> Result<Ending, JvmError> {
    // No node has a negative number, which leaves the main thread.
    worker.send(&json!({"inspect": overdue.node.map_or(json!(-1), |node| json!(node))}));
    let (mut stack, mut recording) = (Vec::new(), Box::default());
    while let Some(event) = worker.receive_within(INSPECTION_LIMIT)? {
        match event {
            Event::Stack { frames } => stack = frames,
            Event::Values(values) => agenda.values.push(values),
            Event::LastRecording { recording: last } => {
                *recording = last;
                break;
            }
            _ => {}
        }
    }
    Ok(Ending::Lost { verdict: Verdict::Hung(stack), overdue: overdue.node, recording })
}
