//! Finding a key in a table, with the guards under which it is the same entry for other inputs.

use super::table::{Key, Order, Table};
use crate::expr::{Const, Expr};
use crate::memory::{Concrete, Description, ObjectId, Shadow};
use crate::models::State;
use crate::models::model::Model;

/// A missing key is compared with this many others. In a larger table it is pinned instead.
const MOST_RIVALS: usize = 64;

/// Where a key belongs, and the key and value that are there.
pub struct Slot {
    pub key: Key,
    pub entry: Option<(Shadow, Shadow)>,
}

impl Model<'_> {
    pub fn table(&self, id: ObjectId) -> Option<&Table> {
        if let State::Table(table) = self.state(id)? { Some(table) } else { None }
    }

    pub fn table_mut(&mut self, id: ObjectId) -> Option<&mut Table> {
        if let State::Table(table) = self.memory.heap.state_mut(id)? { Some(table) } else { None }
    }

    /// The entry of a key that came out of the table.
    pub fn entry_of(&self, id: ObjectId, key: Concrete) -> Option<(Shadow, Shadow)> {
        self.table(id)?.get(&Key::of(key, &self.memory.heap))
    }

    pub fn find(&mut self, id: ObjectId, key: Shadow) -> Option<Slot> {
        let slot = self.slot_of(id, key)?;
        let rivals = match slot.entry {
            Some((stored, _)) if key.expr.or(stored.expr).is_some() => vec![stored],
            Some((stored, _)) => {
                self.note(stored.deps);
                Vec::new()
            }
            None => self.rivals(id, key)?,
        };
        for rival in rivals {
            let equal = self.equal(key, rival)?;
            self.holds(equal);
        }
        Some(slot)
    }

    /// Whether the table has the key, for any inputs.
    pub fn has_key(&mut self, id: ObjectId, key: Shadow) -> Option<Expr> {
        let slot = self.slot_of(id, key)?;
        if let Key::Object(_) | Key::Null = slot.key {
            return Some(term!(self, { slot.entry.is_some() }));
        }
        let mut rivals = self.rivals(id, key)?;
        rivals.extend(slot.entry.map(|(stored, _)| stored).filter(|it| !rivals.contains(it)));
        self.any_equal(key, &rivals)
    }

    /// Adds or replaces an entry, and returns the value that was there.
    pub fn put(&mut self, id: ObjectId, key: Shadow, value: Shadow) -> Option<Option<Shadow>> {
        let slot = self.find(id, key)?;
        self.table_mut(id)?.insert(slot.key, key, value);
        Some(slot.entry.map(|(_, old)| old))
    }

    fn slot_of(&mut self, id: ObjectId, key: Shadow) -> Option<Slot> {
        self.free_reference(key).is_none().then_some(())?;
        self.note(key.deps);
        let is_sorted = self.table(id)?.order == Order::Sorted;
        let slot = match Key::of(key.concrete, &self.memory.heap) {
            // `compareTo` and `equals` differ over 1.0 and 1.00.
            Key::Value(_, Const::Decimal(_)) if is_sorted => return None,
            Key::Object(object) if *self.memory.heap.description(object) == Description::Plain => {
                (!is_sorted).then(|| self.equal_object(object, key))??
            }
            slot => slot,
        };
        Some(Slot { entry: self.table(id)?.get(&slot), key: slot })
    }

    /// An object is found by its own `hashCode` and `equals`. If those have probes, the same
    /// answers mean the same entry. If not, it must not depend on an input.
    fn equal_object(&mut self, object: ObjectId, key: Shadow) -> Option<Key> {
        match self.callback("hashCode", &[key]) {
            Some(hash) => drop(self.content(hash).and_then(|hash| self.pin(hash))?),
            None if self.state(object).is_some() || self.memory.heap.taint(object).may_vary() => {
                return None;
            }
            None => {}
        }
        for callback in self.callbacks {
            if let ("equals", &[a, b]) = (callback.method.name.as_str(), &*callback.arguments)
                && a.concrete == key.concrete
                && self.content(callback.result?).and_then(|it| self.pin_index(it))? != 0
            {
                return Some(Key::of(b.concrete, &self.memory.heap));
            }
        }
        Some(Key::Object(object))
    }

    /// The stored keys that other inputs could make equal to `key`.
    fn rivals(&mut self, id: ObjectId, key: Shadow) -> Option<Vec<Shadow>> {
        let is_small = self.table(id)?.len() <= MOST_RIVALS;
        if let Some(expr) = key.expr.filter(|_| !is_small) {
            self.pin(expr)?;
        }
        let table = self.table(id)?;
        let mut rivals: Vec<Shadow> = match key.expr {
            Some(_) if is_small => table.entries().map(|(stored, _)| stored).collect(),
            _ => table.symbolic_keys().take(MOST_RIVALS + 1).collect(),
        };
        (rivals.len() <= MOST_RIVALS).then_some(())?;
        rivals.retain(|&rival| self.class_of(rival) == self.class_of(key));
        Some(rivals)
    }
}
