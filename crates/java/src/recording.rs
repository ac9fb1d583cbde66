//! What the probes saw during one test, and exceptions as data.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::value::{JavaString, TypeName, Value};

/// What the probes should note during a run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Watch {
    /// Sites whose latest operands and result are snapshotted in depth.
    pub sites: Vec<String>,
    /// Sites whose every execution is logged, without running any of the program's code.
    pub logged_sites: Vec<String>,
    /// Added to the clocks that probed classes read.
    pub clock_shift_millis: i64,
    /// Other values for wrapped literals, by their numbers, as Java would print them.
    pub literals: BTreeMap<usize, String>,
    /// Whether classes with trace probes record a full trace.
    pub trace: bool,
    pub values: ValueWatch,
    /// The small fault to switch on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<u32>,
}

/// What classes with value probes record; nothing, if there are no methods.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ValueWatch {
    /// The classes whose fields are read, each as `name;number;shared;owner/field;…`. A class that
    /// the other side lacks has `own` for `shared`; such a field comes last, and ends in `/own`.
    pub classes: Vec<String>,
    /// Six numbers for each method: its class's position in `classes`; how many calls a test
    /// samples; 1 for fine detail; the sum of 1 if it changed, 2 if it is pure, 4 for `equals`;
    /// how many samples it gets before later tests are sampled thinly; and the position of a further
    /// row that lists the static fields which it uses, or 0.
    pub methods: Vec<u32>,
    /// How many identity hashes to use up first, so that objects get others than in another run.
    pub skipped_hashes: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Recording {
    /// The latest execution of each watched site, in the order in which those began.
    pub watched: Vec<Event>,
    /// Executions of the logged sites, in order and without results.
    pub log: Vec<Event>,
    /// Whether the log reached its limit.
    pub log_cut: bool,
    /// The latest few distinct exceptions that left a probed method, oldest first.
    pub escaped: Vec<Thrown>,
    /// Executed lines of classes with line probes, as binary class name and line.
    pub lines: Vec<(String, u32)>,
    /// The numbers of the goals that were reached in classes with coverage probes.
    pub goals: Vec<u32>,
    /// The small faults that would have changed something, had they been on.
    pub felt: Vec<u32>,
    /// The numbers of the stubs that were reached, which stand in for code that does not compile.
    pub stubs: Vec<u32>,
    pub read_clock: bool,
    /// Whether probed code drew on an unseeded random source.
    pub read_random: bool,
    pub trace: Trace,
    /// What the value probes recorded since the previous test ended, in Base64.
    #[serde(skip)]
    pub values: Vec<String>,
}

/// A full trace, still encoded: that of the class's set-up and then the test's own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Trace {
    pub parts: Vec<Arc<TracePart>>,
}

/// What ran between two drains of the probes. Both texts are Base64.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TracePart {
    pub objects: String,
    pub events: String,
    /// Whether a thread's events end early, at the limit or because stack or memory ran out.
    pub cut: bool,
}

/// One execution of a probed call or comparison.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    pub site: String,
    /// Absent for static methods, constructors and comparisons.
    #[serde(default)]
    pub receiver: Option<Value>,
    /// Variable arguments arrive as one array.
    pub arguments: Vec<Value>,
    /// False if the call threw.
    #[serde(default)]
    pub returned: bool,
    /// Absent for `void` methods and constructors.
    #[serde(default)]
    pub result: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thrown {
    /// The exception's class, then its superclasses up to `Throwable`.
    pub classes: Vec<TypeName>,
    #[serde(default)]
    pub message: Option<JavaString>,
    /// Innermost first. A very deep stack keeps both of its ends.
    pub stack: Vec<Frame>,
    #[serde(default)]
    pub cause: Option<Box<Thrown>>,
    /// Suppressed exceptions, and the parts of a failure that bundles several.
    #[serde(default)]
    pub suppressed: Vec<Thrown>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Frame {
    /// A binary name.
    pub class: String,
    pub method: String,
    #[serde(default)]
    pub file: Option<String>,
    #[serde(default)]
    pub line: Option<u32>,
}

impl Frame {
    pub fn is_in_test_framework(&self) -> bool {
        is_test_framework(&self.class)
    }
}

/// Whether the class is part of JUnit or TestNG.
pub fn is_test_framework(binary: &str) -> bool {
    ["org.junit.", "junit.", "org.testng."].iter().any(|start| binary.starts_with(start))
}
