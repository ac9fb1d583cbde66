//! Reruns some tests on both sources, several times, and keeps what differs every time.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::gaps::Spot;
use super::noise::Noise;
use super::pairing::calls_in;
use super::verdict::{Shown, judge};
use crate::code::RoutineId;
use crate::error::Result;
use crate::lab::{Bench, Lab, Outcome, Sampling, Setup};
use crate::sides::{Both, Rev};
use crate::stream::decode;
use crate::test_key::TestKey;

/// The calls that one test records in a rerun are shared among the suspect methods.
const CALLS_IN_ALL: u32 = 6000;
const LEAST_CALLS: u32 = 24;
const MOST_CALLS: u32 = 2000;
/// The first run may not have sampled them in these tests.
const CALLS_OF_OTHERS: u32 = 6;

pub struct Trial<'a> {
    pub lab: &'a Lab<'a>,
    pub unit: usize,
    pub side: Rev,
    pub tests: Vec<Arc<TestKey>>,
    pub suspects: &'a BTreeSet<RoutineId>,
    /// If present, no other unchanged method is recorded. A lambda goes with the method that holds it.
    pub focus: Option<&'a BTreeSet<RoutineId>>,
}

/// What the reruns of one test showed.
pub struct Evidence {
    pub shown: BTreeMap<RoutineId, Shown>,
    /// On each source, if it was the same every time.
    pub outcomes: Both<Option<Outcome>>,
    pub noisy: BTreeSet<(RoutineId, Spot)>,
    pub records: Both<Option<Arc<[u8]>>>,
}

#[derive(Default)]
struct Takes {
    /// The records of the first round.
    first: Both<Option<Arc<[u8]>>>,
    outcomes: Both<Option<Outcome>>,
    noise: Noise,
}

impl Evidence {
    pub fn changes_verdict(&self) -> bool {
        self.outcomes
            .map(|it| it.as_ref()?.passes())
            .zipped()
            .is_some_and(|both| both.old != both.new)
    }

    pub fn shows_something(&self) -> bool {
        !self.shown.is_empty() || self.changes_verdict()
    }
}

impl Trial<'_> {
    /// It ends early once nothing differs any more.
    pub fn run(
        &self,
        bench: &mut Bench,
        rounds: usize,
    ) -> Result<BTreeMap<Arc<TestKey>, Evidence>> {
        let mut takes =
            BTreeMap::from_iter(self.tests.iter().map(|test| (Arc::clone(test), Takes::default())));
        let mut evidence: BTreeMap<Arc<TestKey>, Evidence> = BTreeMap::new();
        for round in 0..rounds {
            // Taking turns at going first exposes what one run leaves behind for the next.
            let order = if round % 2 == 0 { [Rev::Old, Rev::New] } else { [Rev::New, Rev::Old] };
            order
                .into_iter()
                .try_for_each(|source| self.take(bench, source, round == 0, &mut takes))?;
            if round < 2 || round + 1 == rounds {
                evidence = takes
                    .iter()
                    .map(|(test, takes)| (Arc::clone(test), self.weigh(test, takes)))
                    .collect();
                if !evidence.values().any(Evidence::shows_something) {
                    break;
                }
            }
        }
        Ok(evidence)
    }

    fn take(
        &self,
        bench: &mut Bench,
        source: Rev,
        is_first: bool,
        takes: &mut BTreeMap<Arc<TestKey>, Takes>,
    ) -> Result<()> {
        let (lab, setup) = (self.lab, Setup { source, tests: self.side });
        let share = (CALLS_IN_ALL / self.suspects.len().max(1) as u32).max(LEAST_CALLS);
        let is_in_focus = |id: RoutineId| {
            lab.catalog.is_changed_main(id)
                || self.focus.is_none_or(|it| it.contains(&lab.catalog.get(id).holder))
        };
        let sampling = |id: RoutineId| match self.suspects.contains(&id) {
            _ if !lab.catalog.get(id).is_comparable || !is_in_focus(id) => Sampling::default(),
            true if lab.catalog.is_changed_main(id) => {
                Sampling::in_every_test(MOST_CALLS.min(8 * share), true)
            }
            true => Sampling::in_every_test(MOST_CALLS.min(share), true),
            false => Sampling::in_every_test(CALLS_OF_OTHERS, false),
        };
        let selectors = BTreeSet::from_iter(self.tests.iter().map(|test| test.selector()));
        bench.run(source, Vec::from_iter(selectors), &sampling, &mut |result| {
            let Some(takes) = takes.get_mut(&TestKey::of(self.unit, result)) else { return };
            let (bytes, outcome) = (decode(&result.recording.values), Outcome::of(result, setup));
            if is_first {
                takes.first[source] = outcome.passes().map(|_| bytes.into());
                takes.outcomes[source] = Some(outcome);
            } else if let Some(first) = &takes.first[source] {
                takes.outcomes[source].take_if(|known| known.passes() != outcome.passes());
                if **first != *bytes {
                    takes.noise.learn(
                        lab,
                        &calls_in(first, lab.numbers(setup)),
                        &calls_in(&bytes, lab.numbers(setup)),
                    );
                }
            }
        })
    }

    fn weigh(&self, test: &TestKey, takes: &Takes) -> Evidence {
        let calls = |source| {
            Some(calls_in(
                takes.first[source].as_ref()?,
                self.lab.numbers(Setup { source, tests: self.side }),
            ))
        };
        let shown =
            Both::from_fn(calls).zipped().map(|calls| judge(self.lab, test, &calls, &takes.noise));
        Evidence {
            shown: shown.unwrap_or_default(),
            records: takes.first.clone(),
            outcomes: takes.outcomes.clone(),
            noisy: takes.noise.spots().collect(),
        }
    }
}
