//! What was generated for one class, as plain data.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use mendel_bytecode::{MemberRef, descriptor};

use crate::obstacle::Explanation;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Generated {
    /// A binary name.
    pub class: String,
    /// Only in a build with several.
    pub module: Option<String>,
    /// Its source, relative to the project's root. A class from a jar has none.
    pub source: Option<PathBuf>,
    /// Whether the project's own tests left nothing to search for.
    pub is_complete: bool,
    /// `None` if no test was needed, or none was found.
    pub file: Option<TestFile>,
    pub branches: Branches,
    /// The small faults that the new tests run into, and how many of them they notice.
    pub faults_reached: usize,
    pub faults_caught: usize,
    pub uncovered: Vec<Uncovered>,
    /// For each goal of the search.
    pub is_covered: Vec<bool>,
    pub explanation: Explanation,
    pub help: HelpReport,
    pub suspicions: Vec<Suspicion>,
    /// The JDK's methods at which the guard stopped sequences.
    pub refused: Vec<String>,
    /// Tests that were left out because they varied, did not compile or did not pass.
    pub discarded: usize,
    pub sequences_run: usize,
    /// Whether the budget or the user ended the search, so that another run may differ.
    pub was_cut_short: bool,
}

impl Generated {
    /// The suspicions that the user should look at.
    pub fn likely_bugs(&self) -> impl Iterator<Item = &Suspicion> {
        self.suspicions.iter().filter(|it| it.kind != SuspicionKind::CrashOnNull)
    }
}

/// `pkg.Class#method(types)`.
pub fn method_id(method: &MemberRef) -> String {
    let types = descriptor::parameters(&method.descriptor).join(",");
    format!("{}#{}({types})", method.owner, method.name)
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestFile {
    /// Absolute. No such file existed when the name was chosen.
    pub path: PathBuf,
    /// Only ASCII, unless the code under test has other names.
    pub text: String,
    /// The names of the test methods.
    pub tests: Vec<String>,
    /// One for each of them, as the file was before any formatter ran.
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// Counted from 0.
    pub lines: std::ops::Range<usize>,
    pub goals: Vec<usize>,
}

/// Counted over the class and those inside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Branches {
    pub total: usize,
    /// By the project's own passing tests.
    pub covered_before: usize,
    /// By those and the new ones.
    pub covered: usize,
}

/// A branch that no test takes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Uncovered {
    /// Its position among the goals of the search.
    pub goal: usize,
    pub method: MemberRef,
    pub line: Option<u32>,
    /// Whether some test runs its decision.
    pub is_on_frontier: bool,
    /// The statements of the sequence that came closest.
    pub closest: Option<Vec<String>>,
}

/// The branches listed here are neither covered nor among the uncovered ones.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct HelpReport {
    /// Those that are marked so, and those that lie only behind them.
    pub infeasible: Vec<SetApart>,
    /// Those that were reached only with a stub that no written test can have.
    pub stubbed: Vec<SetApart>,
    /// Help that had no effect, in sentences.
    pub problems: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SetApart {
    pub method: MemberRef,
    pub line: Option<u32>,
    pub reason: Option<String>,
}

/// Behaviour that looks like a bug, and that no written test expects.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Suspicion {
    pub kind: SuspicionKind,
    /// The method that was called.
    pub method: MemberRef,
    pub what: String,
    /// The line of the class under test at which it showed.
    pub line: Option<u32>,
    /// Statements that show it.
    pub code: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum SuspicionKind {
    /// `equals` or `hashCode` breaks its contract.
    BrokenEquals,
    /// An exception that the code neither declares nor throws itself.
    Crash,
    /// The same, after the test passed `null`. Many methods rule that out only in prose.
    CrashOnNull,
}
