//! What is kept of some tests' run on one source: a few hashes for each test and method, the calls
//! that invariants rest on, and the call graph.

use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;
use std::sync::Arc;
use std::time::Duration;

use mendel_jvm::TestResult;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::usage::Usage;
use crate::code::RoutineId;
use crate::lab::{Lab, Outcome, Setup};
use crate::mine::Mine;
use crate::stream::{Record, decode, records};
use crate::test_key::{Suite, TestKey};

/// So many calls are remembered, to tell a repeat from new evidence.
const REMEMBERED_CALLS: usize = 1 << 19;

/// As in the runtime's `Sampler`.
const ENOUGH_CALLS: u64 = 2048;
const SLOW: Duration = Duration::from_secs(2);
const LARGE: usize = 1 << 20;

#[derive(Default)]
pub struct Observation {
    pub tests: BTreeMap<Arc<TestKey>, Seen>,
    pub usages: FxHashMap<RoutineId, Usage>,
    pub mines: FxHashMap<RoutineId, Mine>,
    /// A caller, what it called just before, and the callee.
    pub edges: FxHashSet<(RoutineId, Option<RoutineId>, RoutineId)>,
    /// The lines that ran in changed classes.
    pub lines: HashMap<String, FxHashSet<u32>>,
    recent_calls: Vec<u64>,
}

/// Of one test.
pub struct Seen {
    pub outcome: Outcome,
    pub duration: Duration,
    /// The size of its records.
    pub bytes: usize,
    /// Whether it read a clock or a random source, or ran on several threads.
    pub is_chancy: bool,
    pub enters_change: bool,
    /// Sorted by routine.
    prints: Box<[Print]>,
}

/// Hashes of one test's calls of one routine.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Print {
    pub routine: RoutineId,
    pub calls: u32,
    pub inputs: u32,
    pub outputs: u32,
}

impl Observation {
    pub fn add(&mut self, lab: &Lab, unit: usize, setup: Setup, suite: Suite, result: &TestResult) {
        let (test, numbers) = (Arc::new(TestKey::of(unit, result)), lab.numbers(setup));
        let recording = &result.recording;
        let bytes = decode(&recording.values);
        let mut prints: FxHashMap<RoutineId, Print> = FxHashMap::default();
        let mut is_chancy = recording.read_clock || recording.read_random;
        let main =
            |number: usize| numbers.routine(number).filter(|&id| !lab.catalog.get(id).is_test);
        for record in records(&bytes) {
            match record {
                Record::Call(call) => {
                    let Some(id) = main(call.method) else { continue };
                    let frame = lab.frame(id);
                    let (inputs, outputs) = (frame.inputs(&call), frame.outputs(&call));
                    let print = prints.entry(id).or_default();
                    print.inputs = mixed(inputs ^ u64::from(print.inputs));
                    print.outputs = mixed(outputs ^ u64::from(print.outputs));
                    self.usages.entry(id).or_default().add_call(&call, &test);
                    if lab.catalog.get(id).holder == id {
                        let is_repeat = self.is_repeat(FxBuildHasher.hash_one((
                            inputs,
                            outputs,
                            frame.rest(&call),
                        )));
                        self.mines.entry(id).or_default().add(
                            lab.schema(id),
                            &call,
                            is_repeat,
                            &test,
                            setup.source,
                            suite,
                        );
                    }
                }
                Record::Outcome { method, exit, outcome } => {
                    let Some(id) = main(method) else { continue };
                    self.usages.entry(id).or_default().add_outcome(exit, outcome, &test);
                }
                Record::Tally { method, calls, null_arguments, later_outcomes } => {
                    let Some(id) = main(method) else { continue };
                    let (usage, print) =
                        (self.usages.entry(id).or_default(), prints.entry(id).or_default());
                    usage.calls += calls;
                    usage.has_gaps |= calls > ENOUGH_CALLS && !lab.catalog.is_changed_main(id);
                    usage.null_arguments |= null_arguments;
                    print.calls = print.calls.wrapping_add(calls as u32);
                    print.outputs = mixed(later_outcomes ^ u64::from(print.outputs));
                }
                Record::Edge { caller, previous, callee } => {
                    let holder =
                        |number: usize| Some(lab.catalog.get(numbers.routine(number)?).holder);
                    let ends = holder(caller).zip(holder(callee));
                    self.edges.extend(
                        ends.map(|(caller, callee)| (caller, previous.and_then(holder), callee)),
                    );
                }
                Record::Threads => is_chancy = true,
            }
        }
        for (class, line) in &recording.lines {
            self.lines.entry(class.clone()).or_default().insert(*line);
        }
        if result.duration > SLOW || bytes.len() > LARGE {
            tracing::debug!(test = test.name(), took = ?result.duration, bytes = bytes.len(), "a heavy test");
        }
        let mut prints =
            Box::from_iter(prints.into_iter().map(|(routine, print)| Print { routine, ..print }));
        prints.sort_unstable_by_key(|print| print.routine);
        let enters_change = prints.iter().any(|print| lab.catalog.is_changed_main(print.routine));
        let (outcome, duration) = (Outcome::of(result, setup), result.duration);
        self.tests.insert(
            test,
            Seen { outcome, duration, bytes: bytes.len(), is_chancy, enters_change, prints },
        );
    }

    /// Gives up what only further calls would need.
    pub fn finish(&mut self) {
        let bytes: usize = self.tests.values().map(|seen| seen.bytes).sum();
        tracing::debug!(tests = self.tests.len(), bytes, "observed");
        self.recent_calls = Vec::new();
        self.mines.values_mut().for_each(Mine::finish);
    }

    fn is_repeat(&mut self, hash: u64) -> bool {
        self.recent_calls.resize(REMEMBERED_CALLS, 0);
        std::mem::replace(&mut self.recent_calls[mixed(hash) as usize % REMEMBERED_CALLS], hash)
            == hash
    }
}

fn mixed(hash: u64) -> u32 {
    ((hash ^ hash >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32
}

impl Seen {
    pub fn prints(&self) -> &[Print] {
        &self.prints
    }

    pub fn print(&self, routine: RoutineId) -> Option<&Print> {
        self.prints
            .binary_search_by_key(&routine, |print| print.routine)
            .ok()
            .map(|at| &self.prints[at])
    }
}
