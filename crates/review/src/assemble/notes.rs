//! What a review could not see or check.

use std::collections::BTreeSet;

use super::impact::Impact;
use crate::code::{RoutineId, label};
use crate::lab::Outcome;
use crate::sides::Rev;
use crate::test_key::Suite;

const MOST_NAMES: usize = 3;

pub fn notes(impact: &Impact) -> Vec<String> {
    let Impact { lab, survey, comparison, .. } = impact;
    let mut notes = Vec::new();
    let mut note = |what: &str, names: BTreeSet<String>| {
        let more = names
            .len()
            .checked_sub(MOST_NAMES)
            .filter(|&more| more > 0)
            .map(|more| format!(" and {more} more"));
        let first = Vec::from_iter(names.into_iter().take(MOST_NAMES)).join(", ");
        notes.extend(
            (!first.is_empty()).then(|| format!("{what}: {first}{}.", more.unwrap_or_default())),
        );
    };
    for (rev, side) in [(Rev::New, "new"), (Rev::Old, "old")] {
        let broken = lab.builds.tests[rev].iter().flat_map(|tests| &tests.stubs);
        let places =
            broken.map(|stub| format!("{}:{}", stub.place.file.display(), stub.place.line));
        note(
            &format!("Test code that does not compile on the {side} side was left out"),
            places.collect(),
        );
        let tests = Suite::ALL.into_iter().flat_map(|suite| &survey.of(suite)[rev].tests);
        let lost = tests.filter_map(|(test, seen)| {
            if let Outcome::Lost(how) = seen.outcome {
                Some(format!("{} {how}", test.name()))
            } else {
                None
            }
        });
        note(&format!("Not compared, since on the {side} source"), lost.collect());
    }
    let changed = BTreeSet::from_iter(comparison.verdicts.iter().map(|it| &it.test));
    let tests = survey.native(Rev::New).into_iter().flat_map(|run| &run.tests);
    let failing = tests
        .filter(|(_, seen)| matches!(seen.outcome, Outcome::Failed(_)))
        .map(|(test, _)| test.name());
    note(
        "These tests fail, so only what they did until then was seen",
        failing.filter(|name| !changed.contains(name)).collect(),
    );
    let name = |id: RoutineId| {
        let (_, class, method) = lab.catalog.latest(lab.catalog.get(id).holder);
        label(&class.info, method)
    };
    note(
        "These are too large for probes, so only their callers were watched",
        lab.unprobed().map(name).collect(),
    );
    note(
        "The time for reruns ran out before it was clear whether these behave differently",
        comparison.unchecked.iter().copied().map(name).collect(),
    );
    notes.extend(lab.spared.note());
    if comparison.unchecked_verdicts > 0 {
        notes.push(format!(
            "Further tests that ended differently on the two sources, and were not rerun: {}.",
            comparison.unchecked_verdicts
        ));
    }
    for (rev, whose, source) in [(Rev::New, "new", "old"), (Rev::Old, "old", "new")] {
        match lab.tests_that_do_not_cross(rev) {
            0 => {}
            1 => notes.push(format!("1 {whose} test does not compile against the {source} source, and ran only on its own side.")),
            count => notes.push(format!("{count} {whose} tests do not compile against the {source} source, and ran only on their own side.")),
        }
    }
    notes
}
