//! One invocation of a test, by a name that is the same in every run, and the suite that it is in.

use mendel_jvm::{Selector, TestId, TestResult};

use crate::sides::Rev;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TestKey {
    /// A position among the lab's units.
    pub unit: usize,
    pub root: String,
    pub id: TestId,
    pub invocation: usize,
}

impl TestKey {
    pub fn of(unit: usize, result: &TestResult) -> Self {
        Self {
            unit,
            root: result.root.clone(),
            id: result.id.clone(),
            invocation: result.invocation,
        }
    }

    /// It selects every invocation.
    pub fn selector(&self) -> Selector {
        Selector {
            root: self.root.clone(),
            only: Some(self.id.clone()).filter(|id| !id.method.is_empty()),
        }
    }

    pub fn name(&self) -> String {
        self.id.to_string()
    }
}

/// Tests that ran on both sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Suite {
    Shared,
    /// One side's version of the tests that differ.
    Variants(Rev),
}

impl Suite {
    pub const ALL: [Suite; 3] =
        [Suite::Shared, Suite::Variants(Rev::New), Suite::Variants(Rev::Old)];

    /// The side whose classes and folder a rerun uses.
    pub fn side(self) -> Rev {
        if let Suite::Variants(rev) = self { rev } else { Rev::New }
    }
}
