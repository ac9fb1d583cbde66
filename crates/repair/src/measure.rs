//! Takes failing tests straight to the search, with no base to triage them against, and times it.
//! This is how the search is measured by itself; `repair` is what a user gets.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use mendel_java::patch::{FileUpdate, Patch, Sources};
use mendel_jvm::{Selector, TestId, TestResult, Verdict};
use mendel_project::Module;

use crate::blame::Blame;
use crate::error::Result;
use crate::job::Job;
use crate::lab::{Lab, Side, Subject, Version, failure_of};
use crate::search::Search;
use crate::survey::Survey;
use crate::triage::{Alone, Finding, Standing, UserEdits, rerun_alone};

/// The tests of one module that are to be tried.
pub struct Request<'a> {
    pub module: &'a str,
    /// Of each group, the first test that fails is repaired.
    pub groups: &'a [Vec<Selector>],
    /// The module's other tests, which a repair must not break.
    pub suite: &'a [Selector],
}

/// What became of one group.
pub enum Trial {
    /// None of its tests fails when run alone.
    Passes,
    /// None of its tests runs.
    Skipped,
    Searched(Searched),
}

pub struct Searched {
    pub test: TestId,
    /// From its first rerun alone to the end of the search.
    pub time: Duration,
    /// The files as the first candidate leaves them; none if there is no candidate.
    pub updates: Vec<FileUpdate>,
    /// What the candidate does, or why there is none.
    pub reason: String,
}

/// One trial for each group, in their order.
pub fn try_groups(job: &Job, request: &Request) -> Result<Vec<Trial>> {
    let side = Side::build(job.workers, job.project.new_side(job.cancel)?)?;
    let mut trials = Vec::new();
    for module in side.build.modules.iter().filter(|module| module.test.is_some()) {
        let is_asked_for = module.name == request.module;
        let is_used = |other: &Module| {
            other.name != module.name && other.test_run.classpath.contains(&module.test_output)
        };
        let is_shared = side.build.modules.iter().any(is_used);
        if !is_asked_for && !is_shared {
            continue;
        }
        let mut lab = Lab::new(job, &side, module, side.read_tests(module)?);
        if !is_shared {
            lab = Lab::new(job, &side, module, sources_around(&lab, request.groups));
        }
        lab.warm_up()?;
        let root = Version::compile(&lab, Patch::default())?;
        root.install()?;
        if is_asked_for {
            lab.probe_main(&side)?;
            trials = try_module(&root, request)?;
            break;
        }
    }
    Ok(trials)
}

/// The sources of these tests and of those that share code with them; the rest need no compile.
fn sources_around(lab: &Lab, groups: &[Vec<Selector>]) -> Sources {
    let all = lab.sources.borrow();
    let roots: BTreeSet<PathBuf> = groups
        .iter()
        .flatten()
        .map(|test| test.root.replace('.', "/") + ".java")
        .map(Into::into)
        .collect();
    let is_root = |path: &&Path| roots.iter().any(|root| path.ends_with(root));
    let files = all.iter().map(|(path, _)| path).filter(is_root);
    let sharers: BTreeSet<PathBuf> = files.flat_map(|file| lab.dependents_of(file)).collect();
    let needed: BTreeSet<PathBuf> = sharers.iter().flat_map(|file| lab.needed_by(file)).collect();
    let mut sources = Sources::default();
    for (path, source) in all.iter().filter(|(path, _)| needed.contains(*path)) {
        sources.insert(path.into(), source.clone());
    }
    sources
}

fn try_module(root: &Version, request: &Request) -> Result<Vec<Trial>> {
    let job = root.lab.job;
    let results = root.run_all(&request.groups.concat(), true, job.options.test_time_limit)?;
    let survey = survey(root, request.suite, &results);
    let mut trials = Vec::new();
    for (done, group) in request.groups.iter().enumerate() {
        job.progress.advance(done, Some(request.groups.len()));
        let is_own =
            |result: &&TestResult| group.iter().any(|test| test.only.as_ref() == Some(&result.id));
        let own: Vec<TestResult> = results.iter().filter(is_own).cloned().collect();
        trials.push(match failure_of(&own) {
            Some(failure) => search_for(root, &survey, failure)?,
            None if own.iter().any(|result| result.verdict == Verdict::Passed) => Trial::Passes,
            None => Trial::Skipped,
        });
    }
    Ok(trials)
}

/// Tests that were not run count as healthy; a sharer that fails is run without the patch too.
fn survey(root: &Version, suite: &[Selector], results: &[TestResult]) -> Survey {
    let compiled = suite.iter().filter(|test| root.is_test_class(&test.root));
    let mut tests: BTreeMap<TestId, (String, bool)> =
        compiled.filter_map(|test| Some((test.only.clone()?, (test.root.clone(), true)))).collect();
    for result in results {
        if failure_of(std::slice::from_ref(result)).is_some() {
            tests.insert(result.id.clone(), (result.root.clone(), false));
        }
    }
    let roots: BTreeSet<String> = tests.values().map(|(root, _)| root.clone()).collect();
    Survey {
        passed_before: Default::default(),
        tests_spared: Default::default(),
        spared: Default::default(),
        invocations: 0,
        roots: roots.into_iter().collect(),
        tests,
        broken: Vec::new(),
    }
}

fn search_for(root: &Version, survey: &Survey, failure: &TestResult) -> Result<Trial> {
    let (lab, options) = (root.lab, &root.lab.job.options);
    let mut subject = Subject {
        id: failure.id.clone(),
        root: failure.root.clone(),
        needs_new_jvm: false,
        time_limit: options.test_time_limit,
    };
    tracing::debug!(test = subject.id.method, "trial");
    let started = Instant::now();
    let results = match rerun_alone(root, &mut subject, failure)? {
        Alone::Fails(results) => results,
        Alone::Passes => return Ok(Trial::Passes),
        Alone::Settled(Finding { reason, .. }) => {
            let (time, updates) = (started.elapsed(), Vec::new());
            return Ok(Trial::Searched(Searched { test: subject.id, time, updates, reason }));
        }
    };
    let search = Search {
        root,
        subject: &subject,
        survey,
        blame: &Blame::new(lab, lab.side, &[])?,
        standing: &Standing::PassesOnOld(Duration::ZERO),
        user_edits: &UserEdits::new(lab, &[]),
        accepted: &Patch::default(),
        harmless: &Default::default(),
        deadline: started + options.budget,
    };
    let harvest = search.run(&results)?;
    let time = started.elapsed();
    let (updates, reason) = match harvest.repairs.first() {
        Some(first) => (lab.sources.borrow().apply(&first.patch)?, first.summary()),
        None => (Vec::new(), harvest.obstacle.map(|(_, why)| why.reason).unwrap_or_default()),
    };
    Ok(Trial::Searched(Searched { test: subject.id, time, updates, reason }))
}
