//! Which slots of a method's calls can be compared between the sides, and hashes of them.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use mendel_bytecode::descriptor;
use rustc_hash::FxHasher;

use super::records::Call;
use crate::code::{Catalog, Layouts, RoutineId, static_state};

#[derive(Clone, Copy)]
pub struct Frame {
    pub parameters: usize,
    /// How many static fields follow the arguments.
    pub statics: usize,
    /// The receiver, the arguments, and the fields that both sides have.
    pub shared_slots: usize,
}

impl Frame {
    pub fn of(catalog: &Catalog, layouts: &Layouts, id: RoutineId) -> Self {
        let (rev, class, method) = catalog.latest(id);
        let parameters = descriptor::split(&method.descriptor).0.len();
        let fields = catalog.programs[rev]
            .position(&class.info.name)
            .map_or(0, |at| layouts.of(rev, at).shared);
        let statics = static_state(catalog, id).len();
        Self { parameters, statics, shared_slots: 1 + parameters + statics + fields }
    }

    pub fn argument_slots(self) -> Range<usize> {
        1..1 + self.parameters
    }

    pub fn arguments(self, call: &Call) -> u64 {
        entry_hash(call, self.argument_slots())
    }

    pub fn inputs(self, call: &Call) -> u64 {
        entry_hash(call, 0..self.shared_slots)
    }

    /// The result or exception, and what the call wrote.
    pub fn outputs(self, call: &Call) -> u64 {
        let mut hasher = FxHasher::default();
        call.outcome.bytes.hash(&mut hasher);
        for (position, slot) in
            call.changes.iter().filter(|(position, _)| *position < self.shared_slots)
        {
            (position, slot.bytes).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// All that the other hashes leave out.
    pub fn rest(self, call: &Call) -> u64 {
        let mut hasher = FxHasher::default();
        (call.method, call.exit, entry_hash(call, self.shared_slots..call.entry.len()))
            .hash(&mut hasher);
        call.changes
            .iter()
            .filter(|(position, _)| *position >= self.shared_slots)
            .for_each(|(_, slot)| slot.bytes.hash(&mut hasher));
        hasher.finish()
    }
}

fn entry_hash(call: &Call, slots: Range<usize>) -> u64 {
    let mut hasher = FxHasher::default();
    call.entry
        .iter()
        .take(slots.end)
        .skip(slots.start)
        .for_each(|slot| slot.bytes.hash(&mut hasher));
    hasher.finish()
}
