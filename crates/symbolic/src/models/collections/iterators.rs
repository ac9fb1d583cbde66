//! Iterators, and the entries of maps. Where the order is unknown, the recorded results show it.

use super::Aspect;
use super::table::Key;
use crate::call::Modelled;
use crate::memory::{Concrete, ObjectId, Shadow};
use crate::models::State;
use crate::models::model::Model;

#[derive(Clone, Debug)]
pub struct Cursor {
    pub source: ObjectId,
    aspect: Aspect,
    position: usize,
    /// The keys of a table whose order is known.
    keys: Option<Vec<Concrete>>,
    /// The key of a table that was passed last, if it is known.
    latest: Option<Concrete>,
}

pub fn new(m: &mut Model, source: ObjectId, aspect: Aspect) -> Option<Modelled> {
    let keys = keep_order(m, source)?;
    m.makes(State::Cursor(Cursor { source, aspect, position: 0, keys, latest: None }))
}

/// Guards that a table is walked as it was, and gives its keys if their order is known.
pub fn keep_order(m: &mut Model, source: ObjectId) -> Option<Option<Vec<Concrete>>> {
    let ordered = m.entries_in_order(source);
    if let Some(table) = m.table(source).filter(|_| ordered.is_none()) {
        let keys: Vec<_> = table.symbolic_keys().filter_map(|key| key.expr).collect();
        keys.into_iter().try_for_each(|key| m.pin(key).map(drop))?;
    }
    Some(ordered.map(|entries| entries.into_iter().map(|(key, _)| key.concrete).collect()))
}

pub fn iterator(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    let id = m.open(*operands.first()?)?;
    let source = cursor(m, id)?.source;
    m.open(Concrete::Object(source).into())?;
    let is_table = matches!(m.state(source)?, State::Table(_));
    let Cursor { position, latest, .. } = *cursor(m, id)?;
    match (method, &operands[1..]) {
        ("hasNext()", []) => return m.done(),
        ("next()", []) if is_table => return next_of_table(m, id),
        ("next()", []) => {
            cursor(m, id)?.position += 1;
            return m.passes(m.item(source, position)?);
        }
        ("remove()", []) if is_table => {
            let key = Key::of(latest?, &m.memory.heap);
            m.table_mut(source)?.remove(&key);
        }
        ("remove()", []) => {
            m.sequence_mut(source)?.remove(position.checked_sub(1)?)?;
            cursor(m, id)?.position -= 1;
        }
        ("set(O)", &[item]) => m.set_item(source, position.checked_sub(1)?, item)?,
        _ => return None,
    }
    m.done()
}

fn cursor<'a>(m: &'a mut Model, id: ObjectId) -> Option<&'a mut Cursor> {
    if let State::Cursor(cursor) = m.memory.heap.state_mut(id)? { Some(cursor) } else { None }
}

fn next_of_table(m: &mut Model, id: ObjectId) -> Option<Modelled> {
    let result = m.result()?;
    let cursor = cursor(m, id)?;
    let Cursor { source, aspect, position, .. } = *cursor;
    let key = cursor.keys.as_ref().and_then(|keys| keys.get(position).copied());
    let key = key.or((aspect == Aspect::Keys).then_some(result));
    (cursor.position, cursor.latest) = (position + 1, key);
    let entry = key.and_then(|key| m.entry_of(source, key));
    match aspect {
        Aspect::Keys => m.passes(entry?.0),
        Aspect::Values => {
            entry.or_else(|| only_entry_with(m, source, result)).and_then(|it| m.passes(it.1))
        }
        _ => m.makes(State::EntryOf(source, entry.map(|(key, _)| key))),
    }
}

/// An entry with this value, unless several have it for different reasons.
fn only_entry_with(m: &Model, map: ObjectId, value: Concrete) -> Option<(Shadow, Shadow)> {
    const LONGEST_SEARCH: usize = 1_024;
    let table = m.table(map).filter(|table| table.len() <= LONGEST_SEARCH)?;
    let mut candidates = table.entries().filter(|(_, stored)| stored.concrete == value);
    let first = candidates.next()?;
    candidates.all(|(_, stored)| stored == first.1).then_some(first)
}

pub fn entry(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    let (&this, rest) = operands.split_first()?;
    let id = m.open(this)?;
    if let &State::EntryOf(map, None) = m.state(id)? {
        m.open(Concrete::Object(map).into())?;
        match method {
            "getKey()" => {
                let (key, _) = m.entry_of(map, m.result()?)?;
                m.memory.heap.set_state(id, State::EntryOf(map, Some(key)));
            }
            "getValue()" => return m.passes(only_entry_with(m, map, m.result()?)?.1),
            _ => return None,
        }
    }
    let [key, value] = m.pair(this)?;
    match (method, rest) {
        ("getKey()", []) => m.passes(key),
        ("getValue()", []) => m.passes(value),
        ("setValue(O)", &[new]) => {
            let slot = Key::of(key.concrete, &m.memory.heap);
            match *m.state(id)? {
                State::EntryOf(map, _) => m.table_mut(map)?.insert(slot, key, new),
                _ => m.memory.heap.set_state(id, State::Pair(key, new)),
            }
            m.passes(value)
        }
        ("equals(O)", &[other]) => m.equal(this, other).and_then(|equal| m.gives(equal)),
        ("toString()", []) => m.print(this, "O").and_then(|text| m.gives(text)),
        _ => None,
    }
}

impl Model<'_> {
    /// The key and value of a `Map.Entry`.
    pub fn pair(&mut self, entry: Shadow) -> Option<[Shadow; 2]> {
        let id = self.open(entry)?;
        match *self.state(id)? {
            State::Pair(key, value) => Some([key, value]),
            State::EntryOf(map, key) => {
                self.open(Concrete::Object(map).into())?;
                self.entry_of(map, key?.concrete).map(Into::into)
            }
            _ => None,
        }
    }
}
