//! The methods of maps and sets that go by a key.

use super::Aspect;
use super::table::Order;
use crate::call::Modelled;
use crate::memory::{Concrete, ObjectId, Shadow};
use crate::models::State;
use crate::models::model::Model;

pub fn map(m: &mut Model, id: ObjectId, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    let null = Shadow::from(Concrete::Null);
    let value = match (method, &operands[1..]) {
        ("get(O)" | "getProperty(T)", &[key]) => m.find(id, key)?.entry.map(|(_, value)| value),
        ("getOrDefault(OO)" | "getProperty(TT)", &[key, other]) => {
            Some(m.find(id, key)?.entry.map_or(other, |it| it.1))
        }
        ("put(OO)" | "setProperty(TT)", &[key, value]) => m.put(id, key, value)?,
        ("remove(O)", &[key]) => remove(m, id, key)?,
        ("putIfAbsent(OO)", &[key, value]) => match current(m, id, key)? {
            None => m.put(id, key, value)?,
            present => present,
        },
        ("computeIfAbsent(OO)", &[key, _]) => {
            current(m, id, key)?.or_else(|| compute(m, id, key)).map(Some)?
        }
        ("merge(OOO)", &[key, value, _]) if current(m, id, key)?.is_none() => {
            m.put(id, key, value).map(|_| Some(value))?
        }
        ("merge(OOO)" | "compute(OO)", &[key, ..]) => Some(compute(m, id, key)?),
        ("firstKey()", []) => Some(m.entries_in_order(id)?.first()?.0),
        ("lastKey()", []) => Some(m.entries_in_order(id)?.last()?.0),
        ("putAll(O)", &[other]) => return m.put_all(id, other).and_then(|()| m.done()),
        ("keySet()", []) => return m.makes(State::View(id, Aspect::Keys)),
        ("values()", []) => return m.makes(State::View(id, Aspect::Values)),
        ("entrySet()", []) => return m.makes(State::View(id, Aspect::Entries)),
        ("clear()", []) => return clear(m, id),
        _ => return None,
    };
    m.passes(value.unwrap_or(null))
}

pub fn set(m: &mut Model, id: ObjectId, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    match (method, &operands[1..]) {
        ("add(O)", &[key]) => {
            m.put(id, key, Concrete::Null.into()).and_then(|old| m.counts(old.is_none()))
        }
        ("remove(O)", &[key]) => remove(m, id, key).and_then(|old| m.counts(old.is_some())),
        ("addAll(O)", &[other]) => m.add_all(id, other).and_then(|()| m.done()),
        ("first()" | "getFirst()", []) => {
            m.entries_in_order(id).and_then(|all| m.passes(all.first()?.0))
        }
        ("last()" | "getLast()", []) => {
            m.entries_in_order(id).and_then(|all| m.passes(all.last()?.0))
        }
        ("clear()", []) => clear(m, id),
        _ => None,
    }
}

/// The value of a key, unless that is null.
fn current(m: &mut Model, id: ObjectId, key: Shadow) -> Option<Option<Shadow>> {
    Some(m.find(id, key)?.entry.map(|(_, value)| value).filter(|it| it.concrete != Concrete::Null))
}

/// Stores what the call's function returned. That came last, after any `hashCode` and `equals`.
fn compute(m: &mut Model, id: ObjectId, key: Shadow) -> Option<Shadow> {
    let value = m.callbacks.last()?.result.filter(|it| it.concrete.as_object().is_some())?;
    m.put(id, key, value).map(|_| value)
}

fn remove(m: &mut Model, id: ObjectId, key: Shadow) -> Option<Option<Shadow>> {
    let slot = m.find(id, key)?;
    m.table_mut(id)?.remove(&slot.key);
    Some(slot.entry.map(|(_, value)| value))
}

fn clear(m: &mut Model, id: ObjectId) -> Option<Modelled> {
    m.table_mut(id)?.clear();
    m.done()
}

impl Model<'_> {
    /// Adds entries one by one. Comparing their keys does not make the table depend on them.
    pub fn fill(&mut self, id: ObjectId, entries: Vec<(Shadow, Shadow)>) -> Option<()> {
        let read = self.read;
        let entries: Vec<_> =
            entries.into_iter().map(|(k, v)| (self.derived(k), self.derived(v))).collect();
        entries.into_iter().try_for_each(|(key, value)| self.put(id, key, value).map(drop))?;
        self.read = read;
        Some(())
    }

    pub fn add_members(&mut self, id: ObjectId, members: Vec<Shadow>) -> Option<()> {
        self.fill(id, members.into_iter().map(|key| (key, Concrete::Null.into())).collect())
    }

    pub fn add_all(&mut self, id: ObjectId, other: Shadow) -> Option<()> {
        let members = self.items(other).or_else(|| self.lose_order(id).and(self.members(other)))?;
        self.add_members(id, members)
    }

    pub fn put_all(&mut self, id: ObjectId, other: Shadow) -> Option<()> {
        let ordered = self.ordered_mappings(other);
        let entries = ordered.or_else(|| self.lose_order(id).and(self.mappings(other)))?;
        self.fill(id, entries)
    }

    /// Says that entries are about to arrive in an unknown order.
    fn lose_order(&mut self, id: ObjectId) -> Option<()> {
        let table = self.table_mut(id)?;
        if table.order == Order::Insertion {
            table.order = Order::Unknown;
        }
        Some(())
    }
}
