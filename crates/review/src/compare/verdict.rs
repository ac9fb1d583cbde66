//! Decides whether one test sees other behaviour on the new source, and in which calls.
//!
//! Changed code is free to call its helpers in new ways. So a difference has to show at a call that
//! means the same on both sides; only then do the other differences in that test count, as the same
//! one on its way.

use std::collections::{BTreeMap, BTreeSet};

use mendel_java::api::access::PRIVATE;
use mendel_java::names::is_local;

use super::gaps::{Gap, Spot, at_entry, at_exit};
use super::noise::Noise;
use super::pairing::{Calls, Pair, pairs};
use super::wording::{call_text, difference};
use crate::code::RoutineId;
use crate::lab::Lab;
use crate::result::Difference;
use crate::sides::Both;
use crate::stream::Value;
use crate::test_key::TestKey;

const MOST_DIFFERENCES: usize = 3;

/// What one test shows of one method.
#[derive(Default)]
pub struct Shown {
    pub differences: Vec<(Rank, Difference)>,
    pub new_exception: Option<NewException>,
}

/// The lowest is the plainest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    is_in_lambda: bool,
    has_other_inputs: bool,
    is_only_in_state: bool,
    depth: usize,
}

#[derive(Clone)]
pub struct NewException {
    pub test: String,
    pub call: String,
    pub was: String,
    pub now: String,
}

pub(super) struct Differing<'c, 'a> {
    pub id: RoutineId,
    pub pair: Pair<'c, 'a>,
    pub inputs: Vec<Gap>,
    pub outputs: Vec<Gap>,
    is_decisive: bool,
}

pub fn judge(
    lab: &Lab,
    test: &TestKey,
    calls: &Both<Calls>,
    noise: &Noise,
) -> BTreeMap<RoutineId, Shown> {
    let mut differing = Vec::new();
    let changed_calls = calls.map(|calls| {
        let changed = calls.iter().filter(|(id, _)| lab.catalog.is_changed_main(**id));
        BTreeSet::from_iter(changed.flat_map(|(_, made)| made).map(|it| it.call.began))
    });
    let runs_change = |pair: &Pair| {
        [(&changed_calls.old, pair.old), (&changed_calls.new, pair.new)].iter().any(
            |(starts, call)| starts.range(call.began..).next().is_some_and(|it| *it < call.ended),
        )
    };
    for (&id, new) in
        calls.new.iter().filter(|(id, _)| !noise.is_erratic(**id) && has_own_behaviour(lab, **id))
    {
        let old = calls.old.get(&id).map_or(&[][..], Vec::as_slice);
        differing.extend(
            pairs(lab.frame(id), old, new)
                .into_iter()
                .filter_map(|pair| Differing::of(lab, id, runs_change(&pair), pair, noise)),
        );
    }
    let mut shown: BTreeMap<RoutineId, Shown> = BTreeMap::new();
    if !differing.iter().any(|it| it.is_decisive) {
        return shown;
    }
    differing.retain(|it| it.is_decisive || lab.catalog.get(it.id).holder == it.id);
    differing.sort_by_key(|it| it.rank(lab));
    let throwing = Vec::from_iter(differing.iter().filter(|it| it.throws_anew()));
    for found in &differing {
        let of_method = shown.entry(lab.catalog.get(found.id).holder).or_default();
        if of_method.differences.len() < MOST_DIFFERENCES {
            of_method.differences.push((found.rank(lab), difference(lab, test, found)));
        }
    }
    for found in &throwing {
        let of_method = shown.entry(lab.catalog.get(found.id).holder).or_default();
        if of_method.new_exception.is_none() && found.answers_for_exception(lab, &throwing) {
            let (was, now) = lab
                .speller()
                .pair(&found.pair.old.outcome.value(), &found.pair.new.outcome.value());
            let call = call_text(lab, found.id, found.pair.new);
            of_method.new_exception = Some(NewException { test: test.name(), call, was, now });
        }
    }
    shown
}

/// The constructor of an anonymous class only stores what the class captures.
fn has_own_behaviour(lab: &Lab, id: RoutineId) -> bool {
    let (_, class, method) = lab.catalog.latest(id);
    !(method.name == "<init>" && is_local(&class.info.name))
}

impl<'c, 'a> Differing<'c, 'a> {
    fn of(
        lab: &Lab,
        id: RoutineId,
        runs_change: bool,
        pair: Pair<'c, 'a>,
        noise: &Noise,
    ) -> Option<Self> {
        let frame = lab.frame(id);
        let counts = |gap: &Gap| !gap.is_hidden() && !noise.covers(id, gap);
        let mut outputs = at_exit(frame, pair.old, pair.new);
        outputs.retain(counts);
        let mut inputs =
            if outputs.is_empty() { Vec::new() } else { at_entry(frame, pair.old, pair.new) };
        outputs.retain(|gap| !inputs.contains(gap));
        let has_same_inputs = inputs.iter().all(|gap| noise.covers(id, gap));
        // Two calls that began with other noise may simply be two different calls, such as two
        // reads of a socket. Only changed code inside them gives a reason to think otherwise.
        let is_explained = runs_change || !inputs.iter().any(|gap| noise.covers(id, gap));
        inputs.retain(counts);
        let is_argument = |gap: &Gap| matches!(gap.spot, Spot::Slot(slot) if frame.argument_slots().contains(&slot));
        let has_same_arguments = !inputs.iter().any(is_argument);
        let mut found = Self { id, pair, inputs, outputs, is_decisive: false };
        found.is_decisive = if found.pair.new.is_under_change {
            let is_open = lab.catalog.latest(id).2.access & PRIVATE == 0;
            let is_same_call =
                has_same_inputs && found.pair.is_in_step && lab.catalog.is_changed_main(id);
            is_same_call && (is_open || found.throws_anew())
        } else {
            has_same_arguments && is_explained
        };
        (!found.outputs.is_empty()).then_some(found)
    }

    fn throws_anew(&self) -> bool {
        let is_it = |gap: &Gap| {
            gap.spot == Spot::Outcome && gap.path.is_empty() && matches!(gap.now, Value::Thrown(..))
        };
        self.outputs.iter().any(is_it)
    }

    /// Edited methods do. So does the innermost call that had the same arguments as before, and the
    /// one that throws, unless an edited method has brought it to that.
    fn answers_for_exception(&self, lab: &Lab, throwing: &[&Self]) -> bool {
        let is_edited = |it: &Self| lab.catalog.is_changed_main(it.id);
        let mut inner = throwing.iter().filter(|inner| self.passes_on(inner));
        match self.is_decisive {
            _ if is_edited(self) => true,
            true => !inner.any(|it| it.is_decisive || is_edited(it)),
            false => {
                inner.next().is_none()
                    && !throwing.iter().any(|outer| outer.passes_on(self) && is_edited(outer))
            }
        }
    }

    /// Whether its exception only comes out of the other call.
    fn passes_on(&self, inner: &Self) -> bool {
        let (outer, inner) = (self.pair.new, inner.pair.new);
        outer.began < inner.began && inner.ended < outer.ended
    }

    fn rank(&self, lab: &Lab) -> Rank {
        Rank {
            is_in_lambda: lab.catalog.get(self.id).holder != self.id,
            has_other_inputs: !self.inputs.is_empty(),
            is_only_in_state: self.outputs.iter().all(|gap| gap.spot != Spot::Outcome),
            depth: self.outputs.iter().map(|gap| gap.path.len()).min().unwrap_or_default(),
        }
    }
}
