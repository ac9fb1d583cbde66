//! Tests by name, and what became of them in a run.

use std::fmt;
use std::time::Duration;

use mendel_java::recording::{Frame, Recording, Thrown};
use serde::{Deserialize, Serialize};

/// A test method as the class that runs it sees it: an inherited test names the subclass.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TestId {
    /// A binary name, so `pkg.Outer$Inner` for a nested class.
    pub class: String,
    /// Empty when a class failed before its tests could be listed, or after they had all run.
    /// As a selector, such an id stands for all tests of the class.
    pub method: String,
}

impl fmt::Display for TestId {
    /// `pkg.Class#method`, or the class alone.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let separator = if self.method.is_empty() { "" } else { "#" };
        write!(out, "{}{separator}{}", self.class, self.method)
    }
}

/// What to run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Selector {
    /// The class to hand to the framework; one that holds no tests yields no results.
    pub root: String,
    /// Only this test, with all its invocations, of those under `root`.
    pub only: Option<TestId>,
}

/// On whose behalf a method with an entry probe ran.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Entrant {
    /// The search for tests in several classes at once, or what an engine does around them.
    Search,
    /// One test or, if none is selected, what a class does around its tests.
    Selected(Selector),
    /// A static initializer, by its entry number. Whoever set it off is credited too.
    Initializer(i32),
}

/// One invocation of a test: a parameterized, repeated or dynamic test has several.
#[derive(Clone, Debug)]
pub struct TestResult {
    pub id: TestId,
    /// The selector's class through which it was found: its own, its outer class or a suite.
    pub root: String,
    /// Its position among this test's invocations under that root, from 0.
    pub invocation: usize,
    pub verdict: Verdict,
    pub duration: Duration,
    /// Includes what the class's own set-up did before the test.
    pub recording: Recording,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Passed,
    /// Disabled, or an assumption did not hold.
    Skipped,
    /// Also given to every test whose class failed in its set-up.
    Failed(Box<Thrown>),
    /// Still running at the time limit, with this stack.
    Hung(Vec<Frame>),
    /// Ended the JVM, through `System.exit` or a crash.
    Exited(Option<i32>),
    OutOfMemory,
    /// Wrote more to standard output or error than the limit.
    Flooded,
}

impl TestResult {
    pub fn fails(&self) -> bool {
        !matches!(self.verdict, Verdict::Passed | Verdict::Skipped)
    }

    /// Whether it failed, or ran into code that does not compile, even behind a `catch`.
    pub fn went_wrong(&self) -> bool {
        self.fails() || !self.recording.stubs.is_empty()
    }
}
