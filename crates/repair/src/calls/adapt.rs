//! The steps from broken tests to adaptations: find the changes, gather fixes, try them, judge.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Instant;

use mendel_java::api::{ApiDiff, Vocabulary};

use super::adaptation::Adaptations;
use super::apis;
use super::fix::Fix;
use super::rules;
use super::sites::Draft;
use super::trial::{Choices, Court, Task, Witness, observe};
use super::witnesses;
use super::world::World;
use crate::blame::Blame;
use crate::error::Result;
use crate::lab::Version;
use crate::survey::Survey;

const MOST_OPTIONS: usize = 16;
/// More tests than this take longer to run and seldom tell more.
const MOST_JUDGES: usize = 24;

impl Adaptations {
    /// `broken` is the tests on the new code and `on_old` the same tests on the old code, where
    /// their names still resolve.
    pub fn find<'a>(
        broken: &'a Version<'a>,
        on_old: &Version,
        survey: &Survey,
        blame: &Blame,
    ) -> Result<Self> {
        let subjects = witnesses::subjects(broken, on_old, survey);
        let mut files: BTreeSet<PathBuf> =
            broken.stubs.iter().map(|stub| stub.file.clone()).collect();
        files.extend(subjects.iter().flat_map(|it| witnesses::files_of(on_old, it)));
        let sources = broken.lab.sources.borrow().clone();
        let texts = files
            .into_iter()
            .filter_map(|file| Some((file.clone(), sources.get(&file)?.shared_text())));
        let units = on_old.parse(&texts.collect())?;
        let [old_api, new_api] = apis::load(broken, on_old, &units)?;
        let world = World::new(ApiDiff::new(&old_api, &new_api), broken, &units);

        let mut witnesses = witnesses::of(&world, on_old, subjects);
        let mut changes = world.changes(|node| witnesses.iter().any(|it| it.reach.includes(node)));
        let mut revived = rules::revived(&world, on_old.lab.side, &mut changes);
        witnesses::assign(&mut witnesses, &changes, survey);
        on_old.lab.probe_main(broken.lab.side)?;
        let runs = observe(on_old, &old_api, &Vec::from_iter(&witnesses))?;
        for (witness, run) in witnesses.iter_mut().zip(runs) {
            witness.old = Some(run).filter(|run| run.passed);
        }
        let executed = executed_by_users(&witnesses, changes.len());
        let tasks = changes.iter().zip(&executed).map(|((change, sites), executed)| {
            let mut fixes = Vec::from_iter(revived.remove(change));
            if fixes.iter().all(|fix| fix.footing == super::Footing::Loose) {
                fixes.extend(rules::fixes(&world, change, &changes, executed));
            }
            Task {
                change: change.clone(),
                sites: sites.clone(),
                options: options(fixes, |fix| Draft::of(&world, change, sites, &fix.how)),
                judges: Vec::new(),
            }
        });
        let mut court = Court { world: &world, on_old, tasks: tasks.collect(), witnesses };
        let mut foregone = court.foregone();
        for (index, task) in court.tasks.iter_mut().enumerate() {
            let users = (0..foregone.len()).filter(|it| {
                foregone[*it].is_none() && court.witnesses[*it].tasks.contains(&index)
            });
            task.judges = spread(users.collect(), &court.witnesses);
            // A guess that only hopeless tests need could never be borne out.
            if task.judges.is_empty() && court.witnesses.iter().any(|it| it.tasks.contains(&index))
            {
                task.options.retain(|(fix, _)| fix.footing <= super::Footing::Clear);
                task.options.truncate(1);
            }
        }
        let budget = broken
            .lab
            .job
            .options
            .budget
            .saturating_mul(u32::try_from(court.witnesses.len().max(1)).unwrap_or(u32::MAX));
        let started = Instant::now();
        let mut solution = court.solve(0, Choices::new(), budget)?;
        court.rewire(&mut solution, &mut foregone, budget.saturating_sub(started.elapsed()))?;
        Ok(court.conclude(&solution, foregone, on_old.lab.side, blame))
    }
}

fn executed_by_users(witnesses: &[Witness], tasks: usize) -> Vec<Vocabulary> {
    let of = |task: usize| {
        let users = witnesses.iter().filter(|it| it.tasks.contains(&task));
        users.flat_map(|it| &it.old).flat_map(|run| run.executed.iter().cloned()).collect()
    };
    (0..tasks).map(of).collect()
}

/// Fixes that come to the same text count once.
fn options(fixes: Vec<Fix>, write: impl Fn(&Fix) -> Draft) -> Vec<(Fix, Draft)> {
    let mut options: Vec<(Fix, Draft)> = Vec::new();
    for fix in fixes {
        let draft = write(&fix);
        if options.iter().all(|(_, known)| *known != draft) {
            options.push((fix, draft));
        }
        if options.len() == MOST_OPTIONS {
            break;
        }
    }
    options
}

/// Takes the tests of each class in turn, so that a large class does not crowd out the others.
fn spread(mut users: Vec<usize>, witnesses: &[Witness]) -> Vec<usize> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    users.sort_by_cached_key(|user| {
        let count = counts.entry(&witnesses[*user].subject.id.class).or_default();
        *count += 1;
        *count
    });
    users.truncate(MOST_JUDGES);
    users
}
