//! The messages of a runner worker.
//! Tests and groups of tests are nodes, known by number once they have been planned.

use std::collections::BTreeMap;

use mendel_java::recording::{Frame, Recording, Thrown};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Event {
    /// Names the adapters that the class path needs, each with the address of its framework.
    Ready {
        frameworks: BTreeMap<String, String>,
    },
    Discovering {
        roots: Vec<String>,
    },
    Planned {
        nodes: Vec<PlannedNode>,
    },
    /// The recording is of what happened since the last start or finish.
    Started {
        node: usize,
        recording: Recording,
    },
    Finished {
        node: usize,
        skipped: bool,
        thrown: Vec<Thrown>,
        recording: Recording,
    },
    /// Records of the value probes, which go to the next test that ends.
    Values(String),
    Entered {
        /// A root, and the class and method of a test. Those that do not apply are empty.
        by: [String; 3],
        methods: Vec<i32>,
    },
    Initialized {
        initializer: i32,
        methods: Vec<i32>,
    },
    Completed {
        roots: Vec<String>,
    },
    Done {},
    Stack {
        frames: Vec<Frame>,
    },
    /// From a worker that is exiting or has been asked for a stack.
    LastRecording {
        recording: Recording,
    },
    OutOfMemory {},
    Flooded {},
    Crashed {
        words: String,
    },
}

/// Travels as an array, in the order of the fields.
#[derive(Deserialize)]
pub(super) struct PlannedNode {
    pub number: usize,
    pub parent: Option<usize>,
    pub root: String,
    /// `None` above all classes.
    pub class: Option<String>,
    /// `None` for a group.
    pub method: Option<String>,
    /// Names this occurrence of a test in any JVM, unless it only appeared during the run.
    pub key: Option<String>,
}
