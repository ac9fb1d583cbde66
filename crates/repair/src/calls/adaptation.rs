//! The outcome of adapting calls: a patch for each change, and what stands in other tests' way.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;

use mendel_java::patch::Patch;
use mendel_jvm::TestId;

use super::fix::Footing;
use crate::lab::Stub;
use crate::result::{Candidate, MainChange, Outcome};
use crate::survey::Broken;
use crate::triage::{Diagnosis, Finding};

/// One change of the API, followed at all its sites.
pub struct Adaptation {
    /// Best first.
    pub candidates: Vec<Candidate>,
    pub footing: Footing,
    /// Why the first candidate is first.
    pub ranking: String,
    /// Why only a person may accept it, if so.
    pub choice: Option<&'static str>,
    pub changes: Vec<MainChange>,
    pub(super) sites: Vec<(PathBuf, Range<usize>)>,
    pub(super) users: BTreeSet<TestId>,
}

#[derive(Default)]
pub struct Adaptations {
    pub all: Vec<Adaptation>,
    /// For the tests that need a change which has no fix: the verdict, and the change behind it.
    pub(super) obstacles: BTreeMap<TestId, (Finding, Vec<MainChange>)>,
    /// The same for code that no test runs, by the places of such changes.
    pub(super) dead_ends: Vec<((PathBuf, usize), Finding)>,
    pub cut_short: bool,
}

impl Adaptations {
    /// The first candidates of the adaptations whose index `wanted` accepts.
    pub fn patch(&self, wanted: impl Fn(usize) -> bool) -> Patch {
        let chosen = self.all.iter().enumerate().filter(|(index, _)| wanted(*index));
        // They were written together, so they unite.
        Patch::union(chosen.map(|(_, adaptation)| &adaptation.candidates[0].patch))
            .unwrap_or_default()
    }

    /// The least firm footing among the adaptations that a test uses, if it uses any.
    pub fn footing_of(&self, broken: &Broken) -> Option<Footing> {
        self.all.iter().filter(|it| it.is_used_by(broken)).map(|it| it.footing).max()
    }

    /// Why `test` still runs into `stub`.
    pub fn why_not(&self, test: &TestId, stub: &Stub) -> Finding {
        let unknown = || {
            let is_in =
                |(file, start): &(PathBuf, usize)| *file == stub.file && stub.span.contains(start);
            let found =
                self.dead_ends.iter().find(|(place, _)| is_in(place)).map(|it| it.1.clone());
            let reason = "it no longer compiles, and no repair that does was found";
            (found.unwrap_or_else(|| Finding::new(Outcome::Unrepaired, reason)), Vec::new())
        };
        let (finding, changes) = self.obstacles.get(test).cloned().unwrap_or_else(unknown);
        finding.about(Diagnosis { changes, ..Diagnosis::of_stub(stub) })
    }
}

impl Adaptation {
    /// Whether it edits one of the files, or has a site there.
    pub fn concerns_any_of(&self, files: &[PathBuf]) -> bool {
        let with_sites = self.sites.iter().map(|(file, _)| file.as_path());
        self.candidates[0]
            .patch
            .files()
            .chain(with_sites)
            .any(|file| files.iter().any(|other| other == file))
    }

    pub fn is_used_by(&self, broken: &Broken) -> bool {
        let is_in = |stub: &Stub| {
            self.sites
                .iter()
                .any(|(file, span)| stub.file == *file && stub.span.contains(&span.start))
        };
        self.users.contains(&broken.subject.id) || broken.stub().is_some_and(is_in)
    }
}
