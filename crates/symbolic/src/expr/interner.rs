//! Numbers distinct values in the order in which they are first seen.

use std::hash::{BuildHasher, Hash};
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// Unlike an `IndexSet` it keeps hashes in the table, so that growing never visits the values.
/// With millions of expressions, those visits were the largest cost of a replay.
#[derive(Clone, Debug)]
pub struct Interner<T> {
    values: Vec<T>,
    /// The index and hash of each value.
    table: HashTable<(u32, u32)>,
}

impl<T: Hash + Eq> Interner<T> {
    pub fn index_of(&self, value: &T) -> Option<u32> {
        self.find(value, hash_of(value))
    }

    /// The value's index, which is the number of values so far if it is new.
    pub fn intern(&mut self, value: T) -> u32 {
        let hash = hash_of(&value);
        self.find(&value, hash).unwrap_or_else(|| {
            let index = self.values.len() as u32;
            self.values.push(value);
            self.table.insert_unique(widen(hash), (index, hash), |&(_, hash)| widen(hash));
            index
        })
    }

    fn find(&self, value: &T, hash: u32) -> Option<u32> {
        let is_it = |&(index, other): &(u32, u32)| other == hash && self[index] == *value;
        self.table.find(widen(hash), is_it).map(|&(index, _)| index)
    }
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { values: Vec::new(), table: HashTable::new() }
    }
}

impl<T> Index<u32> for Interner<T> {
    type Output = T;

    fn index(&self, index: u32) -> &T {
        &self.values[index as usize]
    }
}

fn hash_of(value: &impl Hash) -> u32 {
    FxBuildHasher.hash_one(value) as u32
}

/// The table uses both the lowest and the highest bits.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
