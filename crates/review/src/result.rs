//! What a review found, as plain data. Values and invariants are already spelled as Java.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

pub use mendel_generate::result::TestFile;
pub use mendel_suite::faults::SmallFault;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Review {
    /// The impact set, the changed tests, and their neighbours in the call graph; sorted by id.
    pub methods: Vec<Method>,
    /// Most serious first.
    pub findings: Vec<Finding>,
    /// How many findings the configuration took out.
    pub suppressed: usize,
    /// Tests that end differently on the two sources.
    pub verdicts: Vec<VerdictChange>,
    /// The files that hold the methods, by their paths from the project's root.
    pub files: BTreeMap<PathBuf, FileTexts>,
    /// The tests of the new side that ran, each invocation counted.
    pub tests_run: usize,
    /// How many of the old tests were edited or removed, beyond their names and layout.
    pub tests_edited: usize,
    /// The files with the tests that findings offer. Their paths count from a folder of test sources.
    pub offers: Vec<TestFile>,
    /// What the review could not see or check.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileTexts {
    pub old: Option<String>,
    pub new: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Method {
    /// `pkg.Class#method(int,java.lang.String)`, with binary class names. A constructor is
    /// `<init>`, and a lambda counts as part of the method that holds it.
    pub id: String,
    /// As a person would write it: `Class.method(int, String)` or `new Class(int)`.
    pub label: String,
    /// Named only in a build of several modules.
    pub module: Option<String>,
    /// Whether it is a test, or other code of the tests.
    pub is_test: bool,
    pub edit: Edit,
    pub old_place: Option<Place>,
    pub new_place: Option<Place>,
    /// Calls that the same test makes on both sources with another outcome; a few, the plainest
    /// first. There are none unless its behaviour changed.
    pub differences: Vec<Difference>,
    /// How the invariants differ in each view. A view without differences is absent.
    pub invariants: BTreeMap<View, Vec<PointDiff>>,
    pub neighbours: Neighbours,
}

impl Method {
    pub fn source_changed(&self) -> bool {
        self.edit != Edit::None
    }

    /// The verdict with the same tests on both sides.
    pub fn behaviour_changed(&self) -> bool {
        !self.differences.is_empty()
    }

    /// Whether it is here for its own sake, and not only as a neighbour.
    pub fn is_affected(&self) -> bool {
        self.source_changed() || self.behaviour_changed() || !self.invariants.is_empty()
    }

    pub fn place(&self) -> Option<&Place> {
        self.new_place.as_ref().or(self.old_place.as_ref())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Edit {
    #[default]
    None,
    Modified,
    Added,
    Removed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// A key of [`Review::files`].
    pub file: PathBuf,
    /// From the declaration to its closing brace, counted from 1.
    pub lines: RangeInclusive<u32>,
}

/// The local call graph, over both sides. The numbers are positions in [`Review::methods`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Neighbours {
    pub callers: Vec<usize>,
    pub callees: Vec<usize>,
    /// What its callers called just before it.
    pub before: Vec<usize>,
    /// What they called just after it.
    pub after: Vec<usize>,
    /// How many more were left out of the four lists, none of them affected.
    pub omitted: usize,
}

/// One call, made by the same test on both sources.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// `pkg.Class#method`.
    pub test: String,
    /// With the new side's arguments: `rebateCents(100, 250)`.
    pub call: String,
    /// The fields that the method reads, as they were at the call: `this.cars == 3`.
    pub state: Vec<String>,
    /// What came out differently; never empty.
    pub outcomes: Vec<Contrast>,
    /// What went in differently. If there is any, the difference arose elsewhere and travelled here.
    pub inputs: Vec<Contrast>,
}

/// `result`: was `3`, now `4`. An exception is spelled `throws NumberFormatException("…")`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contrast {
    pub subject: String,
    pub was: String,
    pub now: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum View {
    /// The old tests on the old source, against the new tests on the new source.
    Commit,
    /// Both suites on the old source, against both on the new.
    Source,
    /// The old tests against the new, on the old source.
    TestsOnOld,
    /// The old tests against the new, on the new source.
    TestsOnNew,
}

impl View {
    pub const ALL: [View; 4] = [View::Commit, View::Source, View::TestsOnOld, View::TestsOnNew];

    pub fn name(self) -> &'static str {
        match self {
            View::Commit => "commit",
            View::Source => "source",
            View::TestsOnOld => "tests-on-old",
            View::TestsOnNew => "tests-on-new",
        }
    }
}

/// The differences at one point of a method.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PointDiff {
    pub point: Point,
    /// How many sampled calls came here, before and after. A point that one side never reached
    /// has only added or only removed invariants.
    pub calls: [u64; 2],
    pub changes: Vec<InvariantChange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Point {
    Entry,
    /// Every return together.
    Exits,
    /// One return of several, with its line in the old and in the new source, where it has one.
    Exit {
        old_line: Option<u32>,
        new_line: Option<u32>,
    },
    Throw,
}

/// An invariant that was removed (no `now`), added (no `was`) or changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InvariantChange {
    pub was: Option<String>,
    pub now: Option<String>,
    pub witness: Witness,
}

/// A call that breaks the other side's invariant, or that reaches a point which only one side does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Witness {
    /// `pkg.Class#method`.
    pub test: String,
    /// Whether the call belongs to the "after" of its view.
    pub is_after: bool,
    /// `result == -1, cents == 20`.
    pub values: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: Kind,
    /// A position in [`Review::methods`].
    pub method: usize,
    /// In the method's new file.
    pub line: Option<u32>,
    /// One sentence, which does not repeat the method's name.
    pub message: String,
    /// A test that shows it, as `pkg.Class#method`.
    pub test: Option<String>,
    /// Lines of Java: the input on which the sides differ, or else the tests that are missing.
    pub code: Vec<String>,
    /// One that a weakened test caught, and no longer does.
    pub fault: Option<SmallFault>,
}

/// Most serious first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Kind {
    WeakenedTest,
    NewException,
    EqualsHashCode,
    DifferingInput,
    UntestedChange,
    ConstantResult,
    NullUntested,
}

impl Kind {
    pub const ALL: [Kind; 7] = [
        Kind::WeakenedTest,
        Kind::NewException,
        Kind::EqualsHashCode,
        Kind::DifferingInput,
        Kind::UntestedChange,
        Kind::ConstantResult,
        Kind::NullUntested,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Kind::WeakenedTest => "weakened-test",
            Kind::DifferingInput => "differing-input",
            Kind::NewException => "new-exception",
            Kind::EqualsHashCode => "equals-hashcode",
            Kind::UntestedChange => "untested-change",
            Kind::ConstantResult => "constant-result",
            Kind::NullUntested => "null-untested",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for Kind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Kind::ALL.into_iter().find(|kind| kind.name() == text).ok_or_else(|| {
            let known = Kind::ALL.map(Kind::name).join(", ");
            format!("`{text}` is no kind of finding; the kinds are {known}")
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct VerdictChange {
    /// `pkg.Class#method`.
    pub test: String,
    /// Whether this is the old side's version of a test that was edited or removed.
    pub is_old_version: bool,
    /// Whether it passes on the new source, and so fails on the old one; otherwise the reverse.
    pub passes_now: bool,
    /// The first line of the failure.
    pub failure: String,
}
