//! Everything that a repair report says: what was found, against which base,
//! and what became of the repairs.

use std::path::PathBuf;

use mendel_repair::result::{BrokenTest, Outcome, Repairs, Selection};

#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    pub repairs: &'a Repairs,
    /// The revision or folder that stood for the old side.
    pub base: &'a str,
    pub delivery: &'a Delivery,
}

/// The repairs that were taken, and where they went.
#[derive(Clone, Debug, Default)]
pub struct Delivery {
    /// Whether the user asked for any to be taken, by a flag or at a prompt.
    pub asked: bool,
    pub taken: Vec<Selection>,
    /// The files that were rewritten, relative to the project's root.
    pub applied: Vec<PathBuf>,
    /// The absolute path of the patch that was written.
    pub patch: Option<PathBuf>,
}

impl Delivery {
    /// The candidate that was taken from this group.
    pub fn candidate_of(&self, group: usize) -> Option<usize> {
        self.taken.iter().find(|taken| taken.group == group).map(|taken| taken.candidate)
    }
}

impl Report<'_> {
    /// Whether all that this test needs was applied or written to the patch.
    pub fn is_done(&self, test: &BrokenTest) -> bool {
        has_patch(test)
            && !test.groups.is_empty()
            && test.groups.iter().all(|&group| self.delivery.candidate_of(group).is_some())
    }

    /// Whether the user has nothing left to act on.
    pub fn all_done(&self) -> bool {
        self.repairs.tests.iter().all(|test| self.is_done(test))
    }
}

pub(crate) fn has_patch(test: &BrokenTest) -> bool {
    matches!(test.outcome, Outcome::Repaired | Outcome::NeedsChoice)
}
