//! The tests whose first runs differ between the sources, and which of them are worth a rerun.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use mendel_jvm::TestId;

use crate::code::RoutineId;
use crate::lab::Lab;
use crate::observe::{Seen, Survey};
use crate::sides::{Both, Rev};
use crate::test_key::{Suite, TestKey};

/// One batch may take this share of the suite's time for each of its runs, or else the least time.
const SHARE_OF_SUITE: u32 = 12;
const LEAST_TIME: Duration = Duration::from_secs(2);
const SLOW: Duration = Duration::from_secs(1);
/// A batch's records are all kept at once.
const MOST_SAMPLES: u32 = 60_000;
/// For all batches together. Tests that read a clock or run threads differ in nearly every method,
/// and nearly always by themselves.
const SAMPLES_OF_CHANCY: u32 = 8_000;
const SAMPLES_OF_A_METHOD: u32 = 20;
const TIME_OF_A_SAMPLE: Duration = Duration::from_micros(30);

pub struct Suspect<'a> {
    pub test: &'a Arc<TestKey>,
    pub suite: Suite,
    pub seen: Both<&'a Seen>,
    /// Those whose outputs differ.
    pub routines: Vec<RoutineId>,
    /// Whether a changed method is among those, or the verdict differs. The others are mostly noise.
    pub starts_at_change: bool,
    /// About how many calls a rerun records.
    size: u32,
    /// Of all its invocations, which only run together.
    duration: Duration,
}

pub struct Suspects<'a> {
    /// The most promising first.
    untried: Vec<Suspect<'a>>,
    budget: Duration,
    chancy_samples: u32,
}

impl Suspect<'_> {
    pub fn changes_verdict(&self) -> bool {
        self.seen.old.outcome.passes() != self.seen.new.outcome.passes()
    }
}

impl<'a> Suspects<'a> {
    pub fn find(lab: &Lab, survey: &'a Survey) -> Self {
        let mut untried =
            Vec::from_iter(Suite::ALL.into_iter().flat_map(|suite| of_suite(lab, survey, suite)));
        untried.sort_by_key(|it| {
            let seen = it.seen.new;
            (it.duration > SLOW, !it.starts_at_change, !seen.enters_change, seen.is_chancy, it.size)
        });
        let whole: Duration = survey
            .native(Rev::New)
            .iter()
            .flat_map(|it| it.tests.values())
            .map(|seen| seen.duration)
            .sum();
        Self { untried, budget: LEAST_TIME.max(whole / SHARE_OF_SUITE), chancy_samples: 0 }
    }

    /// Takes out enough tests to show each routine as often as is wanted, and those whose verdict
    /// changed. A changed method gets one test even when the time is used up.
    pub fn next_batch(
        &mut self,
        lab: &Lab,
        is_eligible: impl Fn(&Suspect) -> bool,
        wanted: impl Fn(RoutineId) -> usize,
    ) -> Vec<Suspect<'a>> {
        let mut covered: HashMap<RoutineId, usize> = HashMap::new();
        let mut paid: HashSet<&TestId> = HashSet::new();
        let (mut time, mut size, budget) = (Duration::ZERO, 0, self.budget);
        let chancy_samples = &mut self.chancy_samples;
        let take = |it: &mut Suspect<'a>| {
            let count = |id: &RoutineId| covered.get(id).copied().unwrap_or_default();
            let is_first = |id: &RoutineId| {
                count(id) == 0 && wanted(*id) > 0 && lab.catalog.is_changed_main(*id)
            };
            // A slow test is not run fourteen times only to follow a difference further.
            let is_wanted = |id: &RoutineId| {
                if it.duration > SLOW { is_first(id) } else { count(id) < wanted(*id) }
            };
            let helps =
                is_eligible(it) && (it.changes_verdict() || it.routines.iter().any(is_wanted));
            let cost = if paid.contains(&it.test.id) { Duration::ZERO } else { it.duration };
            let allowance = if it.routines.iter().any(is_first) { 4 } else { 1 };
            let is_doubtful = it.seen.new.is_chancy && !it.changes_verdict();
            let fits = time + cost <= allowance * budget
                && size + it.size <= allowance * MOST_SAMPLES
                && (!is_doubtful || *chancy_samples < allowance.min(2) * SAMPLES_OF_CHANCY);
            if helps && fits {
                *chancy_samples += if is_doubtful { it.size } else { 0 };
                (time, size) = (time + cost, size + it.size);
                paid.insert(&it.test.id);
                it.routines.iter().for_each(|&id| *covered.entry(id).or_default() += 1);
            }
            helps && fits
        };
        self.untried.extract_if(.., take).collect()
    }

    pub fn untried(&self) -> &[Suspect<'a>] {
        &self.untried
    }
}

/// For each test, the side in whose folder it is rerun. A shared one can take either, so that both
/// cores are busy.
pub fn lanes(lab: &Lab, batch: &[Suspect]) -> Vec<Rev> {
    let (mut loads, mut taken) = (Both::<Duration>::default(), HashMap::new());
    let lane = |it: &Suspect| {
        let is_free = it.suite == Suite::Shared
            && lab.scope.has_same_files
            && lab.job.options.jobs > 1
            && lab.module(it.test.unit, Rev::Old).is_some();
        let key = (it.test.unit, it.test.id.clone(), it.suite.side());
        let side = *taken.entry(key).or_insert_with(|| {
            let side = if is_free && loads.old < loads.new { Rev::Old } else { it.suite.side() };
            loads[side] += it.duration;
            side
        });
        loads[side] += TIME_OF_A_SAMPLE * it.size;
        side
    };
    batch.iter().map(lane).collect()
}

fn of_suite<'a>(lab: &Lab, survey: &'a Survey, suite: Suite) -> Vec<Suspect<'a>> {
    let runs = survey.of(suite);
    // A class's set-up counts towards its first test, and its tests may share fields.
    let entering = runs.iter().flat_map(|run| &run.tests).filter(|(_, seen)| seen.enters_change);
    let reached = BTreeSet::from_iter(entering.map(|(test, _)| &test.root));
    let mut durations: BTreeMap<&TestId, Duration> = BTreeMap::new();
    runs.new
        .tests
        .iter()
        .for_each(|(test, seen)| *durations.entry(&test.id).or_default() += seen.duration);
    let suspect = |(test, new): (&'a Arc<TestKey>, &'a Seen)| {
        let may_feel_change = lab.scope.is_pervasive
            || survey.initializes_with_change
            || reached.contains(&test.root);
        // A cache can carry a change to a class that never enters it.
        let is_turned = |old: &&Seen| old.outcome.passes() != new.outcome.passes();
        let old = runs.old.tests.get(test).filter(|old| may_feel_change || is_turned(old))?;
        old.outcome.passes().and(new.outcome.passes())?;
        let differing = new
            .prints()
            .iter()
            .filter(|now| old.print(now.routine).is_some_and(|was| was.outputs != now.outputs));
        let routines: Vec<RoutineId> = differing
            .map(|print| print.routine)
            .filter(|&id| lab.catalog.get(id).is_comparable)
            .collect();
        let found = Suspect {
            test,
            suite,
            seen: Both { old, new },
            starts_at_change: old.outcome.passes() != new.outcome.passes()
                || routines.iter().any(|&id| lab.catalog.is_changed_main(id)),
            size: new.prints().iter().map(|print| print.calls.min(SAMPLES_OF_A_METHOD)).sum(),
            routines,
            duration: durations[&test.id],
        };
        (found.changes_verdict() || !found.routines.is_empty()).then_some(found)
    };
    runs.new.tests.iter().filter_map(suspect).collect()
}
