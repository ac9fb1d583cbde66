//! A confined JVM that runs batches of call sequences by reflection.
//! The encoding of sequences and of their results is the caller's business.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use mendel_bytecode::MemberRef;
use mendel_java::recording::{Recording, Thrown};
use mendel_java::value::Value;
use mendel_project::TestRun;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::error::JvmError;
use crate::process::Worker;
use crate::workers::Workers;

/// A small stack ends a runaway recursion soon, and a small heap a runaway allocation.
const JVM_FLAGS: [&str; 9] = [
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-Xms64m",
    "-Xmx256m",
    "-Xss512k",
    "-XX:-UsePerfData",
    "-Xshare:auto",
    "-XX:MaxJavaStackTraceDepth=256",
    "-Dsun.reflect.inflationThreshold=200",
];

/// Those of the project's options that can change what its code does. Agents are not among them.
const KEPT_OPTIONS: [&str; 5] = ["-D", "-ea", "-da", "--add-", "--enable-preview"];

/// The worker's watchdog answers much sooner, unless the JVM itself is stuck.
const ANSWER_LIMIT: Duration = Duration::from_secs(60);

/// What the sequences run on: a fresh class loader, and the things that they name by number.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Stage {
    pub classpath: Vec<PathBuf>,
    /// Descriptors, such as `I` or `Ljava/lang/String;`.
    pub classes: Vec<String>,
    pub members: Vec<MemberRef>,
    /// How many goals the coverage probes number.
    pub goals: usize,
    pub clock_shift_millis: i64,
    pub zone: Option<String>,
    pub locale: Option<String>,
    /// The guard's exceptions, if it is to make any.
    pub grants: Option<String>,
    /// Members in turn: a call, and the method that says whether it may be made.
    pub assumptions: Vec<usize>,
}

/// What to report of each sequence, beyond how it ended and the goals that it came near.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wanted {
    /// A hash of each statement's result, and the faults that would have mattered.
    pub digests: bool,
    pub describes: bool,
    pub traces: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Details {
    /// One for each statement that returned.
    pub values: Vec<Value>,
    pub thrown: Option<Thrown>,
    pub recording: Option<Recording>,
}

/// It ends early if a sequence hung, and the JVM is then gone.
#[derive(Debug, Default)]
pub struct Ran {
    pub results: Vec<u8>,
    pub details: Vec<Details>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Answer {
    Ran { results: String, details: Vec<Details> },
}

pub struct Invoker(Worker);

/// Options that keep what the JDK itself writes or looks up inside `scratch`.
pub fn confining_options(scratch: &Path) -> Vec<String> {
    let scratch = scratch.display();
    vec![
        format!("-Djava.io.tmpdir={scratch}"),
        format!("-Djava.util.prefs.userRoot={scratch}"),
        format!("-Djdk.net.hosts.file={scratch}/no-hosts"),
        "-Djava.awt.headless=true".into(),
    ]
}

impl Workers {
    /// Starts a JVM that works in `scratch`, without waiting for it.
    pub fn invoker(&self, run: &TestRun, scratch: &Path) -> Result<Invoker, JvmError> {
        let classes = self.toolchain.classes()?;
        let mut boot = OsString::from("-Xbootclasspath/a:");
        boot.push(classes.probe);
        let mut java = Command::new(self.jdk().java());
        java.current_dir(scratch).envs(&run.environment);
        for variable in ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"] {
            java.env_remove(variable);
        }
        java.args(JVM_FLAGS).args(kept(&run.jvm_args)).args(confining_options(scratch));
        java.arg(boot).arg("-cp").arg(classes.worker).arg("mendel.invoker.InvokerMain");
        Ok(Invoker(Worker::start_confined(java, &self.toolchain.cancel, Some(scratch))?))
    }
}

fn kept(options: &[String]) -> impl Iterator<Item = &String> {
    let is_kept = |index: usize| {
        let takes_value = |it: &String| it.starts_with("--add-") && !it.contains('=');
        KEPT_OPTIONS.iter().any(|start| options[index].starts_with(start))
            || options[..index].last().is_some_and(takes_value)
    };
    (0..options.len()).filter(move |&index| is_kept(index)).map(|index| &options[index])
}

impl Invoker {
    pub fn load(&self, stage: &Stage) {
        self.0.send(&json!(stage));
    }

    /// Queues a batch. Each sequence may take `fuel` turns of loops and calls.
    pub fn send(&self, sequences: &[u8], fuel: u32, wanted: Wanted) {
        self.0.send(&json!({
            "sequences": STANDARD.encode(sequences),
            "fuel": fuel,
            "digests": wanted.digests,
            "describes": wanted.describes,
            "traces": wanted.traces,
        }));
    }

    /// The answer to the oldest batch, or `None` if the JVM is lost.
    pub fn receive(&self) -> Result<Option<Ran>, JvmError> {
        let Some(Answer::Ran { results, details }) = self.0.receive_within(ANSWER_LIMIT)? else {
            return Ok(None);
        };
        let unreadable =
            |error: base64::DecodeError| JvmError::WorkerFailed { words: error.to_string() };
        Ok(Some(Ran { results: STANDARD.decode(results).map_err(unreadable)?, details }))
    }

    /// Ends the JVM and returns what it printed first.
    pub fn last_words(&self) -> String {
        self.0.process.last_words()
    }
}
