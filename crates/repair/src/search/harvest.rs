//! What the search for one test's repair yields: patches, or the obstacle that it met.

use crate::proposal::Proposal;
use crate::triage::{Diagnosis, Finding};
use mendel_java::patch::Patch;
use std::collections::HashSet;

/// A patch with which the test passes.
#[derive(Clone)]
pub struct Repair {
    /// Of the user's text, without the adapted calls that it builds on.
    pub patch: Patch,
    pub steps: Vec<Step>,
}

/// One failure, and the edit that got past it.
#[derive(Clone)]
pub struct Step {
    pub proposal: Proposal,
    pub diagnosis: Diagnosis,
}

/// What a search has come to so far.
#[derive(Default)]
pub struct Harvest {
    pub repairs: Vec<Repair>,
    /// The deepest reason why some path led to no repair.
    pub obstacle: Option<(usize, Finding)>,
    pub cut_short: bool,
    /// The edited texts so far, so that no edit is tried twice or undone.
    pub(super) tried: HashSet<Vec<Vec<u8>>>,
}

#[derive(PartialEq)]
pub(super) enum End {
    Found,
    /// Another edit for an earlier failure may still do.
    Rejected,
    /// A later failure stands in the way, however the earlier ones are mended.
    Blocked,
}

impl Harvest {
    pub(super) fn note(&mut self, depth: usize, finding: Finding) {
        if self.obstacle.as_ref().is_none_or(|(known, _)| *known < depth) {
            self.obstacle = Some((depth, finding));
        }
    }

    pub(super) fn block(&mut self, finding: Finding) -> End {
        self.obstacle = Some((usize::MAX, finding));
        End::Blocked
    }
}

impl Repair {
    pub fn intent(&self) -> f64 {
        self.steps.iter().map(|step| step.proposal.intent).fold(1.0, f64::min)
    }

    pub fn choice(&self) -> Option<&str> {
        self.steps.iter().find_map(|step| step.proposal.choice.as_deref())
    }

    pub fn summary(&self) -> String {
        const MOST_NAMED: usize = 3;
        let named: Vec<&str> =
            self.steps.iter().take(MOST_NAMED).map(|step| step.proposal.summary.as_str()).collect();
        match self.steps.len() - named.len() {
            0 => named.join("; "),
            more => format!("{}; and {more} more", named.join("; ")),
        }
    }
}
