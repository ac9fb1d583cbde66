//! The differences that stood up to reruns.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::confirm::{MOST_DIFFERENCES, confirm};
use super::gaps::Spot;
use super::pairing::{Made, calls_in};
use super::suspects::{Suspect, Suspects, lanes};
use super::trial::{Evidence, Trial};
use super::verdict::{NewException, Rank};
use crate::code::RoutineId;
use crate::error::Result;
use crate::lab::{Bench, Isolation, Lab, Outcome, Setup};
use crate::mine::Mine;
use crate::observe::Survey;
use crate::result::{Difference, VerdictChange};
use crate::sides::{Both, Rev};
use crate::test_key::{Suite, TestKey};

/// For each batch, how many tests are tried for a changed method that has shown nothing yet, and
/// how many for any other.
const BATCHES: [(usize, usize); 3] = [(3, 1), (6, 2), (12, 0)];
const MOST_TESTS_IN_NEW_JVMS: usize = 20;

#[derive(Default)]
pub struct Comparison {
    differences: BTreeMap<RoutineId, Vec<(Rank, Difference)>>,
    pub new_exceptions: BTreeMap<RoutineId, NewException>,
    pub verdicts: Vec<VerdictChange>,
    /// By source, the calls of the shared tests that differ, which the first run may not have sampled.
    pub mines: Both<BTreeMap<RoutineId, Mine>>,
    /// What was seen to vary by itself.
    pub noisy: BTreeSet<(RoutineId, Spot)>,
    /// The methods, and the number of changed verdicts, that the time for reruns did not reach.
    pub unchecked: BTreeSet<RoutineId>,
    pub unchecked_verdicts: usize,
}

/// The benches of one side, by unit.
type Benches<'a> = std::sync::Mutex<BTreeMap<usize, Bench<'a>>>;

impl Comparison {
    pub fn make(lab: &Lab, survey: &Survey) -> Result<Self> {
        let mut comparison = Self::default();
        let mut suspects = Suspects::find(lab, survey);
        let mut tried: BTreeSet<RoutineId> = BTreeSet::new();
        let mut misfits = Vec::new();
        let benches = Both::default();
        for (turn, (for_changed, for_others)) in BATCHES.into_iter().enumerate() {
            let is_eligible = |it: &Suspect| turn == 0 || it.starts_at_change;
            let batch =
                suspects.next_batch(lab, is_eligible, |id| match lab.catalog.is_changed_main(id) {
                    _ if comparison.has_changed(lab.catalog.get(id).holder) => 0,
                    true => for_changed,
                    false => for_others,
                });
            tracing::debug!(tests = batch.len(), left = suspects.untried().len(), "rerunning");
            for Suspect { test, routines, starts_at_change, .. } in &batch {
                tracing::debug!(test = test.name(), starts_at_change, methods = routines.len());
            }
            tried.extend(batch.iter().flat_map(|it| &it.routines));
            misfits.extend(comparison.try_batch(lab, batch, &benches, Isolation::FreshLoader)?);
        }
        drop(benches);
        let is_open = |&id: &RoutineId| {
            lab.catalog.is_changed_main(id) && !comparison.has_changed(lab.catalog.get(id).holder)
        };
        misfits.retain(|it| it.changes_verdict() || it.routines.iter().any(is_open));
        misfits.truncate(MOST_TESTS_IN_NEW_JVMS);
        comparison.try_batch(lab, misfits, &Both::default(), Isolation::NewJvm)?;
        let left = suspects.untried();
        comparison.unchecked = left
            .iter()
            .filter(|it| it.starts_at_change)
            .flat_map(|it| {
                let is_telling =
                    move |id| !it.seen.new.is_chancy || lab.catalog.is_changed_main(id);
                it.routines.iter().filter(move |&&id| is_telling(id))
            })
            .filter(|id| !tried.contains(*id) && !comparison.has_changed(**id))
            .copied()
            .collect();
        comparison.unchecked_verdicts = left.iter().filter(|it| it.changes_verdict()).count();
        comparison.verdicts.sort();
        comparison
            .verdicts
            .dedup_by(|a, b| (&a.test, a.is_old_version) == (&b.test, b.is_old_version));
        Ok(comparison)
    }

    pub fn has_changed(&self, id: RoutineId) -> bool {
        self.differences.contains_key(&id)
    }

    pub fn differences(&self, id: RoutineId) -> Vec<Difference> {
        let mut all = self.differences.get(&id).cloned().unwrap_or_default();
        all.sort_by_key(|(rank, it)| {
            (
                *rank,
                it.call.len()
                    + it.outcomes.iter().map(|it| it.was.len() + it.now.len()).sum::<usize>(),
            )
        });
        let mut distinct: Vec<Difference> = Vec::new();
        for (_, found) in all {
            if !distinct.iter().any(|it| (&it.call, &it.outcomes) == (&found.call, &found.outcomes))
            {
                distinct.push(found);
            }
        }
        distinct.truncate(MOST_DIFFERENCES);
        distinct
    }

    /// Returns the tests that showed nothing, and did not end as they had in the first run.
    fn try_batch<'s, 'l>(
        &mut self,
        lab: &'l Lab,
        batch: Vec<Suspect<'s>>,
        benches: &Both<Benches<'l>>,
        isolation: Isolation,
    ) -> Result<Vec<Suspect<'s>>> {
        let lanes = lanes(lab, &batch);
        let on_side = |side: Rev| {
            let mut benches =
                benches[side].lock().unwrap_or_else(std::sync::PoisonError::into_inner);
            let own = || batch.iter().zip(&lanes).filter(|it| *it.1 == side).map(|it| it.0);
            let mut evidence = BTreeMap::new();
            for unit in BTreeSet::from_iter(own().map(|it| it.test.unit)) {
                // Each bench holds a JVM, and a build may have a hundred modules.
                benches.retain(|&known, _| known == unit);
                let bench =
                    benches.entry(unit).or_insert_with(|| Bench::new(lab, unit, side, isolation));
                let tests = || own().filter(|it| it.test.unit == unit);
                let suspects = &tests().flat_map(|it| &it.routines).copied().collect();
                let trial = Trial {
                    lab,
                    unit,
                    side,
                    suspects,
                    focus: None,
                    tests: tests().map(|it| Arc::clone(it.test)).collect(),
                };
                evidence.extend(confirm(trial, bench)?);
            }
            Result::<_>::Ok(evidence)
        };
        let mut evidence = Both::in_parallel(lab.job.options.jobs, on_side).transpose()?;
        let is_misfit = |(suspect, side): &(Suspect, Rev)| {
            let Some(found) = evidence[*side].remove(suspect.test) else {
                return false;
            };
            let is_astray = |rev: Rev| {
                found.outcomes[rev]
                    .as_ref()
                    .is_none_or(|it| it.passes() != suspect.seen[rev].outcome.passes())
            };
            let is_misfit = !found.shows_something() && Rev::BOTH.into_iter().any(is_astray);
            self.accept(lab, suspect, *side, found);
            is_misfit
        };
        Ok(batch.into_iter().zip(lanes).filter(is_misfit).map(|it| it.0).collect())
    }

    fn mine(&mut self, lab: &Lab, test: &Arc<TestKey>, side: Rev, evidence: &Evidence) {
        for source in Rev::BOTH {
            let numbers = lab.numbers(Setup { source, tests: side });
            let calls = calls_in(evidence.records[source].as_deref().unwrap_or_default(), numbers);
            for (id, made) in calls.into_iter().filter(|(id, _)| evidence.shown.contains_key(id)) {
                let mut seen = BTreeSet::new();
                for Made { call, .. } in &made {
                    let is_repeat =
                        !seen.insert((lab.frame(id).inputs(call), lab.frame(id).outputs(call)));
                    self.mines[source].entry(id).or_default().add(
                        lab.schema(id),
                        call,
                        is_repeat,
                        test,
                        source,
                        Suite::Shared,
                    );
                }
            }
        }
    }

    fn accept(&mut self, lab: &Lab, suspect: &Suspect, side: Rev, evidence: Evidence) {
        if evidence.changes_verdict() && suspect.changes_verdict() {
            let failure = evidence.outcomes.iter().find_map(|it| {
                if let Some(Outcome::Failed(line)) = it { Some(line.clone()) } else { None }
            });
            self.verdicts.push(VerdictChange {
                test: suspect.test.name(),
                is_old_version: suspect.suite == Suite::Variants(Rev::Old),
                passes_now: evidence.outcomes.new == Some(Outcome::Passed),
                failure: failure.unwrap_or_default(),
            });
        }
        if suspect.suite == Suite::Shared {
            self.mine(lab, suspect.test, side, &evidence);
        }
        self.noisy.extend(evidence.noisy);
        for (id, shown) in evidence.shown {
            self.differences.entry(id).or_default().extend(shown.differences);
            if let Some(exception) = shown.new_exception {
                self.new_exceptions.entry(id).or_insert(exception);
            }
        }
    }
}
