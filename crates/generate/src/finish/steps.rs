//! The order of the steps, and the figures that come out of them.

use std::collections::BTreeSet;

use super::bench::Bench;
use super::checks::{self, Test};
use super::observe::{Observed, find_variation, observe};
use super::{confirm, faults, select, suspicions};
use crate::error::Result;
use crate::help;
use crate::lab::Invokers;
use crate::result::{Branches, Generated, Uncovered};
use crate::search::Archive;
use crate::sequence::Sequence;
use crate::subject::{Site, Subject};
use crate::write;

pub(crate) fn finish(
    site: &Site,
    subject: &Subject,
    invokers: &mut Invokers,
    archive: &Archive,
) -> Result<Generated> {
    let mut generated = Generated {
        class: subject.name.clone(),
        module: (site.side.build.modules.len() > 1).then(|| site.module.name.clone()),
        is_complete: !subject.wanted.contains(&true),
        source: site.side.main_file(&subject.name),
        refused: archive.refused.keys().cloned().collect(),
        sequences_run: archive.sequences_run,
        ..Generated::default()
    };
    let mut tests = Vec::new();
    let writes = site.job.options.explaining.is_none_or(|it| it.writes_tests);
    if archive.sequences_run > 0 && writes {
        let classes = site.job.cache.scratch()?;
        let runner = confirm::runner(site, subject, classes.path())?;
        let (catalogue, most_fuel) =
            (&subject.catalogue, subject.help.fuel().max(archive.most_fuel));
        let mut bench = Bench { site, subject, catalogue, most_fuel, invokers };
        bench.reload(None);
        generated.suspicions = suspicions::find(&mut bench, archive)?;
        let covering = select::covering(&mut bench, archive)?;
        tracing::debug!(tests = covering.len(), "chose and shrank the tests");
        let chosen = covering.len();
        let (asserted, lost) = with_assertions(&mut bench, archive, covering)?;
        tests = asserted;
        let written = tests.len();
        tracing::debug!(chosen, written, "chose the assertions");
        tests.sort_by_key(|test| write::place_in_file(subject, test));
        generated.file = confirm::confirm(site, subject, &mut tests, classes.path(), runner)?;
        generated.discarded = lost + written - tests.len();
    }
    let is_reached = |goal: usize| match writes {
        true => tests.iter().any(|it| it.goals.contains(&goal)),
        false => archive.goals[goal].best.is_some(),
    };
    let is_covered = |goal: usize| !subject.wanted[goal] || is_reached(goal);
    generated.is_covered = (0..subject.goals.len()).map(is_covered).collect();
    let (help, apart) = help::report(site, subject, invokers, archive, &is_covered)?;
    Ok(with_figures(Generated { help, ..generated }, site, subject, archive, &tests, &apart))
}

/// Also returns how many of the sequences did not behave alike in every run.
fn with_assertions(
    bench: &mut Bench,
    archive: &Archive,
    covering: Vec<Sequence>,
) -> Result<(Vec<Test>, usize)> {
    let chosen = covering.len();
    let mut observed = steady(bench, covering)?;
    let (needed, mut symptoms) = (observed.len(), faults::symptoms(bench, &observed)?);
    if !bench.site.job.cancel.is_cancelled() {
        let shown = symptoms.iter().flat_map(|it| it.keys().copied()).collect();
        let more = faults::reinforcements(bench, archive, &shown)?;
        tracing::debug!(tests = more.len(), "found tests for further faults");
        // A fault may have damaged a static field.
        bench.reload(None);
        let more = steady(bench, more)?;
        symptoms.extend(faults::symptoms(bench, &more)?);
        observed.extend(more);
    }
    bench.reload(None);
    Ok((checks::choose(bench, &observed, &symptoms, needed)?, chosen - needed))
}

fn steady(bench: &mut Bench, sequences: Vec<Sequence>) -> Result<Vec<Observed>> {
    let mut observed = observe(bench, sequences)?;
    let is_steady = find_variation(bench, &mut observed)?;
    Ok(observed.into_iter().zip(is_steady).filter(|it| it.1).map(|it| it.0).collect())
}

fn with_figures(
    generated: Generated,
    site: &Site,
    subject: &Subject,
    archive: &Archive,
    tests: &[Test],
    apart: &[usize],
) -> Generated {
    let union =
        |part: fn(&Test) -> &Vec<usize>| BTreeSet::from_iter(tests.iter().flat_map(part).copied());
    let felt = union(|it| &it.faults_felt);
    let is_covered = |goal: usize| generated.is_covered[goal];
    let branches = || (0..subject.goals.len()).filter(|&goal| subject.goals[goal].edge.is_some());
    let uncovered = |index: usize| {
        let (goal, closest) = (&subject.goals[index], archive.goals[index].closest.first());
        let decision =
            |it: usize| (&subject.goals[it].method, subject.goals[it].edge.map(|edge| edge.from));
        Uncovered {
            goal: index,
            method: goal.method.clone(),
            line: goal.line,
            is_on_frontier: branches()
                .any(|other| decision(other) == decision(index) && is_covered(other)),
            closest: closest.map(|it| write::statements(site, subject, &it.sample.sequence)),
        }
    };
    Generated {
        branches: Branches {
            total: branches().count(),
            covered_before: branches().filter(|&goal| !subject.wanted[goal]).count(),
            covered: branches().filter(|&goal| is_covered(goal)).count(),
        },
        faults_reached: felt.len(),
        faults_caught: union(|it| &it.faults_caught).intersection(&felt).count(),
        uncovered: branches()
            .filter(|goal| !is_covered(*goal) && !apart.contains(goal))
            .map(uncovered)
            .collect(),
        ..generated
    }
}
