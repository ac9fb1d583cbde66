//! Works out one patch for each change of the API that the broken code runs into.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use mendel_java::api::ApiDiff;
use mendel_java::patch::Patch;
use mendel_java::syntax::Node;
use mendel_java::value_ops::simple_name;

use super::renames::{self, Removed};
use super::sites::{self, Choices};
use crate::blame::Blame;
use crate::error::Result;
use crate::lab::{Stub, Version};
use crate::proposal::intent;
use crate::result::{Candidate, MainChange};

/// Above this, the successor does much the same as the removed element did.
const CLEAR_MATCH: f64 = 0.7;

type Site = (PathBuf, Range<usize>);

/// One change of the API, followed at all its sites.
pub struct Adaptation {
    /// Best first; more than one is a close call.
    pub candidates: Vec<Candidate>,
    /// Whether the best match is near enough to need no choice once a test passes with it.
    pub is_clear: bool,
    /// Whether it is so near that this holds even if the test needs a new expectation as well.
    pub is_certain: bool,
    pub changes: Vec<MainChange>,
    sites: Vec<Site>,
}

#[derive(Default)]
pub struct Adaptations {
    pub all: Vec<Adaptation>,
    /// What is gone without a successor, by its name and where it is used.
    gone: Vec<(String, Vec<Site>)>,
}

impl Adaptations {
    /// `broken` is the tests on the new code and `on_old` the same tests on the old code, where
    /// their names still resolve.
    pub fn find(broken: &Version, on_old: &Version, blame: &Blame) -> Result<Self> {
        let (new, old) = (broken.lab.side, on_old.lab.side);
        let diff = ApiDiff::new(old.api(), new.api());
        let files: BTreeSet<&PathBuf> = broken.stubs.iter().map(|stub| &stub.file).collect();
        let texts = files.into_iter().filter_map(|file| {
            Some((file.clone(), broken.lab.sources.borrow().get(file)?.shared_text()))
        });
        let units = on_old.parse(&texts.collect())?;
        let uses = renames::uses(units.values(), &diff);
        let successors: BTreeMap<&Removed, _> =
            uses.keys().map(|removed| (removed, removed.successors(&diff))).collect();
        let best: Choices = successors
            .iter()
            .filter_map(|(removed, all)| Some(((*removed).clone(), all.first()?.name.clone())))
            .collect();
        let patch_for = |removed: &Removed, choices: &Choices| {
            let files = uses[removed].chunk_by(|a, b| a.unit.path == b.unit.path);
            let patches: Vec<Patch> = files
                .filter_map(|nodes| {
                    sites::follow(broken.writer(nodes[0].unit), removed, nodes, choices, &diff)
                })
                .collect();
            Patch::union(&patches).ok().filter(|patch| !patch.is_empty())
        };

        let mut found = Self::default();
        for (removed, nodes) in &uses {
            let sites: Vec<_> =
                nodes.iter().map(|node: &Node| (node.unit.path.clone(), node.span())).collect();
            let candidate = |successor: &renames::Successor| {
                let mut choices = best.clone();
                choices.insert(removed.clone(), successor.name.clone());
                Some(Candidate {
                    summary: removed.became(&successor.name),
                    patch: patch_for(removed, &choices)?,
                    intent: intent::WHOLE,
                })
            };
            let mut candidates: Vec<Candidate> =
                successors[removed].iter().filter_map(candidate).collect();
            if successors[removed].is_empty() {
                found.gone.push((removed.label(), sites.clone()));
                let summary =
                    format!("{} is gone, and is imported without being used", removed.label());
                candidates.extend(patch_for(removed, &best).map(|patch| Candidate {
                    summary,
                    patch,
                    intent: intent::WHOLE,
                }));
            }
            let successor = successors[removed].first();
            let was = old
                .main_file(removed.class())
                .and_then(|file| blame.declaring(&file, removed.simple_name()));
            let now = successor.and_then(|successor| {
                blame.declaring(
                    &new.main_file(&diff.new_name(removed.class()))?,
                    simple_name(&successor.name),
                )
            });
            let changes = match (was, now) {
                // The old file may be gone, so the new one is the place to look.
                (Some(was), Some(now)) if was != now => {
                    vec![MainChange { removed: was.removed, ..now }]
                }
                (was, now) => now.or(was).into_iter().collect(),
            };
            let adaptation = Adaptation {
                candidates,
                is_clear: successor.is_none_or(|best| best.score >= CLEAR_MATCH),
                is_certain: successor.is_none_or(|best| best.has_same_code),
                changes,
                sites,
            };
            if adaptation
                .candidates
                .first()
                .is_some_and(|first| Patch::union([&first.patch, &found.patch(|_| true)]).is_ok())
            {
                found.all.push(adaptation);
            }
        }
        Ok(found)
    }

    /// The first candidates of the adaptations whose index `wanted` accepts.
    pub fn patch(&self, wanted: impl Fn(usize) -> bool) -> Patch {
        let chosen = self.all.iter().enumerate().filter(|(index, _)| wanted(*index));
        // Each was checked against the others when it was added.
        Patch::union(chosen.map(|(_, adaptation)| &adaptation.candidates[0].patch))
            .unwrap_or_default()
    }

    /// Why the code that `stub` stands for still does not compile.
    pub fn why_not(&self, stub: &Stub) -> String {
        match self
            .gone
            .iter()
            .find(|(_, sites)| sites.iter().any(|(file, span)| holds(stub, file, span)))
        {
            Some((name, _)) => {
                format!("{name} is gone, and nothing in the new code is a plain rename of it")
            }
            None => "it no longer compiles, and not because a class or method was renamed".into(),
        }
    }
}

impl Adaptation {
    pub fn edits_any_of(&self, files: &[PathBuf]) -> bool {
        self.candidates[0].patch.files().any(|file| files.iter().any(|other| other == file))
    }

    /// Whether the code that `stub` stands for has a site of this change.
    pub fn is_used_in(&self, stub: &Stub) -> bool {
        self.sites.iter().any(|(file, span)| holds(stub, file, span))
    }
}

fn holds(stub: &Stub, file: &Path, span: &Range<usize>) -> bool {
    stub.file == file && stub.span.contains(&span.start)
}
