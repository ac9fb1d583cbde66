//! What is known of all the calls of a method, sampled or not.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::stream::{Call, Slot, Value};
use crate::test_key::TestKey;

#[derive(Clone, Default)]
pub struct Usage {
    pub calls: u64,
    /// A bit for each argument that has been null.
    pub null_arguments: u64,
    /// Whether its probes rested in some test, and so may have missed a value.
    pub has_gaps: bool,
    pub has_thrown: bool,
    /// By the number of the return.
    pub results: BTreeMap<u16, Results>,
    /// A call of `equals` that returned true for two objects with different hash codes.
    pub broken_contract: Option<(Arc<TestKey>, Arc<[u8]>)>,
}

#[derive(Clone)]
pub struct Results {
    pub first: Value,
    pub test: Arc<TestKey>,
    pub are_varied: bool,
    bytes: Vec<u8>,
}

impl Usage {
    pub fn add_call(&mut self, call: &Call, test: &Arc<TestKey>) {
        self.add_outcome(call.exit, call.outcome, test);
        if call.hashes_agree == Some(false) {
            self.broken_contract.get_or_insert_with(|| (Arc::clone(test), call.bytes.into()));
        }
    }

    pub fn add_outcome(&mut self, exit: Option<u16>, outcome: Slot, test: &Arc<TestKey>) {
        self.has_thrown |= exit.is_none();
        let Some(exit) = exit else { return };
        let first = || Results {
            first: outcome.value(),
            test: Arc::clone(test),
            are_varied: false,
            bytes: outcome.bytes.into(),
        };
        let results = self.results.entry(exit).or_insert_with(first);
        results.are_varied = results.are_varied || results.bytes != outcome.bytes;
    }

    pub fn join(mut self, other: &Usage) -> Self {
        self.calls += other.calls;
        self.has_gaps |= other.has_gaps;
        self.has_thrown |= other.has_thrown;
        self.null_arguments |= other.null_arguments;
        self.broken_contract = self.broken_contract.or_else(|| other.broken_contract.clone());
        for (exit, more) in &other.results {
            let results = self.results.entry(*exit).or_insert_with(|| more.clone());
            results.are_varied |= more.are_varied || results.first != more.first;
        }
        self
    }

    /// The one value that every return gave.
    pub fn only_result(&self) -> Option<&Results> {
        let first = self.results.values().next()?;
        self.results.values().all(|it| !it.are_varied && it.first == first.first).then_some(first)
    }
}
