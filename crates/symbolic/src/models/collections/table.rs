//! The entries of a map or set, found by the values that their keys had in the run.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::expr::Const;
use crate::memory::{Concrete, Heap, ObjectId, Shadow};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Insertion,
    Sorted,
    /// By hash codes, in a way that the JDK does not promise.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Null,
    /// With its class, since an `Integer` never equals a `Short`.
    Value(Arc<str>, Const),
    Object(ObjectId),
}

impl Key {
    pub fn of(key: Concrete, heap: &Heap) -> Self {
        let Some(id) = key.as_object() else { return Self::Null };
        match heap.class(id).zip(heap.value(key)) {
            Some((class, value)) => Self::Value(class.name.clone(), value),
            None => Self::Object(id),
        }
    }

    fn is_symbolic(&self, key: Shadow) -> bool {
        matches!(self, Self::Value(..)) && !key.is_plain()
    }
}

/// A set has null for every value.
#[derive(Clone, Debug)]
pub struct Table {
    slots: IndexMap<Key, (Shadow, Shadow), FxBuildHasher>,
    symbolic_keys: usize,
    pub order: Order,
    pub is_set: bool,
}

impl Table {
    pub fn new(order: Order, is_set: bool) -> Self {
        Self { slots: IndexMap::default(), symbolic_keys: 0, order, is_set }
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// Keys and values, in the order of insertion.
    pub fn entries(&self) -> impl Iterator<Item = (Shadow, Shadow)> {
        self.slots.values().copied()
    }

    /// The strings and boxes among the keys that other inputs could change.
    pub fn symbolic_keys(&self) -> impl Iterator<Item = Shadow> {
        let keys = self.slots.iter().filter(|(slot, (key, _))| slot.is_symbolic(*key));
        keys.map(|(_, (key, _))| *key).take(self.symbolic_keys)
    }

    pub fn get(&self, key: &Key) -> Option<(Shadow, Shadow)> {
        self.slots.get(key).copied()
    }

    /// As in Java, an entry that is there keeps its first key.
    pub fn insert(&mut self, slot: Key, key: Shadow, value: Shadow) {
        let is_symbolic = slot.is_symbolic(key);
        let entry = self.slots.entry(slot).or_insert_with(|| {
            self.symbolic_keys += usize::from(is_symbolic);
            (key, value)
        });
        entry.1 = value;
    }

    pub fn remove(&mut self, slot: &Key) {
        let removed = self.slots.shift_remove(slot);
        self.symbolic_keys -= usize::from(removed.is_some_and(|(key, _)| slot.is_symbolic(key)));
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.order, self.is_set);
    }
}
