//! How often a difference has to show before it is believed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::trial::{Evidence, Trial};
use super::verdict::Shown;
use crate::code::RoutineId;
use crate::error::Result;
use crate::lab::Bench;
use crate::test_key::TestKey;

const FIRST_ROUNDS: usize = 2;
/// Of one method.
pub const MOST_DIFFERENCES: usize = 3;

/// A few rounds sort out most noise. The tests that still show something then have to show it again
/// in more, so that chance is ruled out.
pub fn confirm(trial: Trial, bench: &mut Bench) -> Result<BTreeMap<Arc<TestKey>, Evidence>> {
    let mut evidence = trial.run(bench, FIRST_ROUNDS)?;
    let mut counts: BTreeMap<RoutineId, usize> = BTreeMap::new();
    let mut is_needed = |test: &Arc<TestKey>| {
        let Some(found) = evidence.get(test) else { return false };
        let is_scarce = |(&id, shown): (&RoutineId, &Shown)| {
            let count = counts.entry(id).and_modify(|count| *count += 1).or_insert(1);
            *count <= if trial.lab.catalog.is_changed_main(id) { MOST_DIFFERENCES } else { 1 }
                || shown.new_exception.is_some()
        };
        found.shown.iter().map(is_scarce).fold(found.changes_verdict(), |any, one| any | one)
    };
    let tests = Vec::from_iter(trial.tests.iter().filter(|test| is_needed(test)).cloned());
    let mut again = if tests.is_empty() {
        BTreeMap::new()
    } else {
        let focus =
            BTreeSet::from_iter(tests.iter().flat_map(|it| evidence[it].shown.keys()).copied());
        let rounds = trial.lab.job.options.further_rounds;
        Trial { tests, focus: Some(&focus), ..trial }.run(bench, rounds)?
    };
    for (test, first) in &mut evidence {
        let Some(mut second) = again.remove(test) else {
            first.shown.clear();
            continue;
        };
        second.shown.retain(|id, _| first.shown.contains_key(id));
        second.noisy.append(&mut first.noisy);
        if !first.changes_verdict() {
            second.outcomes = first.outcomes.clone();
        }
        *first = second;
    }
    Ok(evidence)
}
