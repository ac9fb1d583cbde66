//! What a repair run found: plain data for reports and for applying.

use mendel_java::patch::{FileUpdate, Patch, Sources};
use mendel_java::recording::Frame;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Repairs {
    /// How many tests ran on the new code, broken ones included.
    pub tests_run: usize,
    /// How many test classes were not run, since nothing that they reach has changed since they passed.
    pub classes_spared: usize,
    /// The same for the slow tests of the other classes.
    pub tests_spared: usize,
    /// One entry a broken test, ordered by module and id.
    pub tests: Vec<BrokenTest>,
    /// The repairs by cause, adapted calls first.
    pub groups: Vec<Group>,
    /// Things that the user should know and that belong to no one test.
    pub notes: Vec<String>,
    /// Whether a time budget ended any search early.
    pub cut_short: bool,
    /// Whether the user ended the run before every broken test had had its turn.
    pub interrupted: bool,
    /// The ids of the broken tests that this shard left to others.
    pub left_to_others: Vec<String>,
    /// The files that the patches edit, as they were read.
    pub sources: Sources,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BrokenTest {
    /// `pkg.Class#method`. Broken code that no test reaches is named by its member or class.
    pub id: String,
    /// Given in a multi-module build.
    pub module: Option<String>,
    pub outcome: Outcome,
    /// One sentence: what is to be changed, or why nothing is.
    pub reason: String,
    /// Where it fails.
    pub place: Option<Place>,
    /// The first line of the exception or compile error.
    pub failure: String,
    /// For a regression, the stack down to the test.
    pub stack: Vec<StackLine>,
    /// The changes in main code that the failure goes back to, likeliest first.
    pub changes: Vec<MainChange>,
    /// Best first. Each holds all that this test needs.
    pub candidates: Vec<Candidate>,
    /// Indexes of the groups that must all be applied to repair it.
    pub groups: Vec<usize>,
    /// On request, how its first candidate fares under small faults.
    pub faults: Option<Score>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Repaired,
    NeedsChoice,
    Obsolete,
    Regression,
    Flaky,
    OrderDependent,
    AlreadyFailing,
    NewTest,
    Inconclusive,
    Unrepaired,
}

pub use mendel_suite::Place;
pub use mendel_suite::faults::{Score, SmallFault};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StackLine {
    pub frame: Frame,
    /// Given for the project's own code.
    pub place: Option<Place>,
}

/// A run of changed lines outside the tests.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MainChange {
    /// Its first line on the new side.
    pub place: Place,
    pub removed: Vec<String>,
    pub added: Vec<String>,
}

/// A patch that was compiled and run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Candidate {
    /// What it does, in a line: `expects 28 instead of 21`.
    pub summary: String,
    pub patch: Patch,
    /// From 0 to 1: how much of the test's meaning this kind of edit keeps.
    pub intent: f64,
}

/// Repairs with one cause, which the user accepts or skips together.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Group {
    pub kind: GroupKind,
    /// The cause in a line: `Pantry.countItems() is now totalQuantity()`.
    pub title: String,
    pub changes: Vec<MainChange>,
    /// Indexes into `Repairs::tests`.
    pub tests: Vec<usize>,
    /// Best first; never empty.
    pub candidates: Vec<Candidate>,
    /// For adapted calls, why the first candidate is first.
    pub ranking: Option<String>,
    /// Why only a person may accept it, if so.
    pub choice: Option<String>,
    /// Earlier groups without which this one must not be applied.
    pub requires: Vec<usize>,
    /// For changed expectations, what the code behind them does otherwise.
    pub behaviour: Vec<Behaviour>,
    /// Contracts of that code which broke, and which nothing else in the change explains.
    pub warnings: Vec<String>,
}

/// One call that the group's tests make on both sides.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Behaviour {
    /// `pkg.Class#method(types)`.
    pub method: String,
    pub call: String,
    /// `result`, or a field or argument that the call wrote.
    pub subject: String,
    pub was: String,
    pub now: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GroupKind {
    /// Follows a changed API and leaves every expectation as it was.
    Call,
    /// Changes what a test expects.
    Expectation,
}

/// One accepted candidate of one group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Selection {
    pub group: usize,
    pub candidate: usize,
}

impl Repairs {
    /// The files as they are once these candidates are applied together.
    pub fn updates(
        &self,
        selections: &[Selection],
    ) -> Result<Vec<FileUpdate>, mendel_java::patch::PatchError> {
        let chosen =
            selections.iter().filter_map(|s| self.groups.get(s.group)?.candidates.get(s.candidate));
        self.sources.apply(&Patch::union(chosen.map(|candidate| &candidate.patch))?)
    }
}
