//! Replays one pair of revisions: repairs the old tests on the new main code, then tries the
//! maintainers' version and every candidate for each broken test.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use mendel_java::patch::is_java;
use mendel_jvm::{TestId, Workers};
use mendel_project::{Cache, Cancel, Project};
use mendel_repair::result::{BrokenTest, Repairs};
use mendel_repair::{Job, Options};

use super::Arguments;
use super::agreement::{Version, judge};
use super::observe::{Lab, Members, Program};
use super::report::{Offer, Replayed, Row, changes};
use crate::bench::history::{Scratch, Stage};
use crate::bench::stopwatch::Stopwatch;

pub struct Replay<'a> {
    pub arguments: &'a Arguments,
    pub scratch: &'a Scratch,
    pub stage: &'a Stage,
    pub workers: &'a Workers,
    pub cache: &'a Cache,
}

/// A broken test, with its position in `Repairs::tests`.
struct Subject<'a> {
    index: usize,
    id: TestId,
    broken: &'a BrokenTest,
}

/// What the maintainers' revision has.
#[derive(Default)]
struct Answers {
    /// For the tests that they kept. Only those with a candidate were run.
    tests: BTreeMap<usize, Version>,
    /// The resources that any candidate edits.
    resources: BTreeMap<PathBuf, Vec<u8>>,
}

impl Replay<'_> {
    pub fn run(&self) -> Result<Replayed> {
        let project = self.open(&self.stage.broken)?;
        let (started, stopwatch) = (Instant::now(), Stopwatch::default());
        let repairs = mendel_repair::repair(&Job {
            project: &project,
            workers: self.workers,
            cache: self.cache,
            options: Options { tests: self.arguments.only.clone(), ..Options::default() },
            progress: &stopwatch,
            cancel: &Cancel::default(),
        })?;
        let (time, test_times) = (started.elapsed(), stopwatch.stop());
        drop(project);

        let mut answers = Answers::default();
        self.in_each_module(&self.stage.new, &repairs, |lab, subjects| answers.add(lab, subjects))
            .context("the maintainers' tests cannot be run")?;
        let mut rows = Vec::new();
        self.in_each_module(&self.stage.broken, &repairs, |lab, subjects| {
            rows.extend(judge_all(lab, subjects, &repairs, &answers)?);
            Ok(())
        })
        .context("the repairs cannot be checked")?;
        let other_members = repairs.tests.len() - rows.len();
        Ok(Replayed { rows, other_members, cut_short: repairs.cut_short, time, test_times })
    }

    fn open(&self, commit: &str) -> Result<Project> {
        self.scratch.check_out(commit)?;
        let settings = self.arguments.layout.settings(&self.stage.dir, Some(&self.stage.old))?;
        Ok(Project::open(settings, self.cache, self.workers.jdk())?)
    }

    fn in_each_module(
        &self,
        commit: &str,
        repairs: &Repairs,
        mut visit: impl FnMut(&Lab, &[Subject]) -> Result<()>,
    ) -> Result<()> {
        let mut modules: BTreeMap<Option<&str>, Vec<Subject>> = BTreeMap::new();
        for (index, broken) in repairs.tests.iter().enumerate() {
            let (class, method) = broken.id.split_once('#').unwrap_or((&broken.id, ""));
            let id = TestId { class: class.into(), method: method.into() };
            modules.entry(broken.module.as_deref()).or_default().push(Subject {
                index,
                id,
                broken,
            });
        }
        if modules.is_empty() {
            return Ok(());
        }
        let project = self.open(commit)?;
        let build = project.new_side(&Cancel::default())?;
        self.workers.build_main(&build)?;
        for (module, subjects) in modules {
            if let Some(lab) = Lab::open(self.workers, &build, module)? {
                visit(&lab, &subjects)?;
            }
        }
        Ok(())
    }
}

impl Answers {
    fn add(&mut self, lab: &Lab, subjects: &[Subject]) -> Result<()> {
        let program = compile_all(lab, subjects)?;
        for Subject { index, id, broken } in subjects {
            let Some(members) = lab.members(&program, id) else { continue };
            let run = match broken.candidates.is_empty() {
                true => Err("was not run".into()),
                false => lab.run(&program, id, &[])?,
            };
            self.tests.insert(*index, Version { members, run });
            let edited = broken.candidates.iter().flat_map(|candidate| candidate.patch.files());
            let resources = edited.filter(|path| !is_java(path));
            self.resources
                .extend(resources.filter_map(|path| Some((path.into(), lab.file(path)?))));
        }
        Ok(())
    }
}

fn compile_all(lab: &Lab, subjects: &[Subject]) -> Result<Program> {
    lab.compile(&Vec::from_iter(subjects.iter().map(|subject| &subject.id)), &[])
}

/// Entries that name broken helpers or classes, not tests, get no row.
fn judge_all(lab: &Lab, all: &[Subject], repairs: &Repairs, answers: &Answers) -> Result<Vec<Row>> {
    let program = compile_all(lab, all)?;
    let tests: Vec<(&Subject, Members)> =
        all.iter().filter_map(|test| Some((test, lab.members(&program, &test.id)?))).collect();
    let breakages = lab.breakages(&program, &Vec::from_iter(tests.iter().map(|(t, _)| &t.id)))?;
    let mut rows = Vec::new();
    for ((subject, old), breakage) in tests.iter().zip(breakages) {
        let broken = subject.broken;
        rows.push(Row {
            id: broken.id.clone(),
            breakage,
            kept: answers.tests.contains_key(&subject.index),
            outcome: broken.outcome,
            reason: broken.reason.clone(),
            failure: broken.failure.clone(),
            groups: BTreeSet::from_iter(broken.groups.iter().copied()),
            offers: try_candidates(lab, subject, old, repairs, answers)?,
        });
    }
    Ok(rows)
}

/// Stops at the first candidate that agrees, or at the first of all if the test was deleted.
fn try_candidates(
    lab: &Lab,
    subject: &Subject,
    old: &Members,
    repairs: &Repairs,
    answers: &Answers,
) -> Result<Vec<Offer>> {
    let theirs = answers.tests.get(&subject.index);
    let mut offers: Vec<Offer> = Vec::new();
    for candidate in &subject.broken.candidates {
        let updates = repairs.sources.apply(&candidate.patch)?;
        let program = lab.compile(&[&subject.id], &updates)?;
        let ours = Version {
            members: lab.members(&program, &subject.id).unwrap_or_default(),
            run: lab.run(&program, &subject.id, &updates)?,
        };
        let resources = Vec::from_iter(updates.iter().filter(|update| !is_java(&update.path)));
        let same_resources = resources
            .iter()
            .all(|update| answers.resources.get(&update.path) == Some(&update.after));
        let agreement = theirs.map(|theirs| judge(old, &ours, theirs, same_resources));
        let is_last = agreement.as_ref().is_none_or(|agreement| agreement.holds());
        let diffs = theirs.filter(|_| !is_last).map(|theirs| {
            changes(old, &ours.members, &theirs.members, &resources, &answers.resources)
        });
        offers.push(Offer { fault: ours.run.err(), agreement, diffs: diffs.unwrap_or_default() });
        if is_last {
            break;
        }
    }
    Ok(offers)
}
