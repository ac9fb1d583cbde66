//! What is kept of a method's calls: only those that taught some invariant something. They are few,
//! they give the same invariants as all the calls would, they can be joined across runs, and each
//! is a witness.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::fact::{Candidate, Effect};
use super::sample::Sample;
use super::schema::Schema;
use crate::sides::Rev;
use crate::stream::{Call, Value};
use crate::test_key::{Suite, TestKey};

/// Up to here calls are simply kept, which costs less than their candidates would.
const FEW: usize = 12;
const FIRST_SIFTING: usize = 64;

#[derive(Clone)]
pub struct Exemplar {
    pub test: Arc<TestKey>,
    /// The source that it ran on.
    pub source: Rev,
    pub suite: Suite,
    record: Arc<[u8]>,
}

/// An exit, or none for an exception; and a boolean result.
pub type Way = (Option<u16>, Option<bool>);

/// Of one method in one run.
#[derive(Default)]
pub struct Mine {
    ways: BTreeMap<Way, Summary>,
}

#[derive(Default)]
struct Summary {
    calls: u64,
    exemplars: Vec<Exemplar>,
    /// Those that still stand; absent while there are few calls.
    candidates: Option<Vec<Candidate>>,
    kept_by_last_sifting: usize,
}

impl Exemplar {
    pub fn sample(&self, schema: &Schema) -> Option<Sample> {
        Some(schema.sample(&Call::read(&self.record)?, self.source))
    }
}

impl Mine {
    /// A call that repeats an earlier one is only counted, since it is no further evidence.
    pub fn add(
        &mut self,
        schema: &Schema,
        call: &Call,
        is_repeat: bool,
        test: &Arc<TestKey>,
        source: Rev,
        suite: Suite,
    ) {
        let truth = match (call.outcome.bytes.len() <= 2).then(|| call.outcome.value()) {
            Some(Value::Boolean(truth)) => Some(truth),
            _ => None,
        };
        let summary = self.ways.entry((call.exit, truth)).or_default();
        summary.calls += 1;
        let teaches =
            |candidates: &mut Vec<Candidate>| learn(candidates, &schema.sample(call, source));
        if is_repeat || !summary.candidates.as_mut().is_none_or(teaches) {
            return;
        }
        summary.exemplars.push(Exemplar {
            test: Arc::clone(test),
            source,
            suite,
            record: call.bytes.into(),
        });
        let most = if summary.candidates.is_none() {
            FEW
        } else {
            FIRST_SIFTING.max(2 * summary.kept_by_last_sifting)
        };
        if summary.exemplars.len() > most {
            summary.sift(schema);
        }
    }

    /// Gives up what only further calls would need.
    pub fn finish(&mut self) {
        self.ways.values_mut().for_each(|summary| summary.candidates = None);
    }

    /// Each way out, with its number of calls and its exemplars.
    pub fn ways(&self) -> impl Iterator<Item = (Way, u64, &[Exemplar])> {
        self.ways.iter().map(|(way, summary)| (*way, summary.calls, &summary.exemplars[..]))
    }
}

impl Summary {
    /// A rising counter teaches something at each call. Read backwards, only the last call does.
    fn sift(&mut self, schema: &Schema) {
        let mut candidates = schema.candidates.clone();
        self.exemplars.reverse();
        self.exemplars
            .retain(|it| it.sample(schema).is_some_and(|sample| learn(&mut candidates, &sample)));
        self.exemplars.reverse();
        candidates.shrink_to_fit();
        self.candidates = Some(candidates);
        self.kept_by_last_sifting = self.exemplars.len();
    }
}

/// Returns whether the sample made a difference.
pub fn learn(candidates: &mut Vec<Candidate>, sample: &Sample) -> bool {
    let mut greatest = Effect::DoesNotApply;
    candidates.retain_mut(|candidate| {
        let effect = candidate.meet(sample);
        greatest = greatest.max(effect);
        effect != Effect::Refutes
    });
    greatest > Effect::Agrees
}
