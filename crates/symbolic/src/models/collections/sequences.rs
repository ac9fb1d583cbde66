//! Lists, deques and stacks.

use std::collections::VecDeque;

use super::streams;
use crate::call::Modelled;
use crate::memory::{Concrete, ObjectId, Shadow};
use crate::models::State;
use crate::models::model::Model;

pub fn sequence(
    m: &mut Model,
    id: ObjectId,
    method: &str,
    operands: &[Shadow],
) -> Option<Modelled> {
    let (&this, rest) = operands.split_first()?;
    let size = m.size(id)?;
    match (method, rest) {
        ("get(I)" | "elementAt(I)", &[index]) => {
            let index = m.index_below(index, size)?;
            m.passes(m.item(id, index)?)
        }
        ("set(IO)", &[index, item]) => {
            let index = m.index_below(index, size)?;
            let old = m.item(id, index)?;
            m.set_item(id, index, item)?;
            m.passes(old)
        }
        ("remove(I)", &[index]) => {
            let index = m.index_below(index, size)?;
            m.sequence_mut(id)?.remove(index).and_then(|old| m.passes(old))
        }
        ("remove(O)", &[item]) => {
            let found = position(m, this, item, false)?;
            found.map(|index| m.sequence_mut(id)?.remove(index));
            m.counts(found.is_some())
        }
        ("indexOf(O)" | "lastIndexOf(O)", &[item]) => {
            let found = position(m, this, item, method == "lastIndexOf(O)")?;
            m.counts(found.map_or(-1, |index| index as i32))
        }
        ("add(IO)", &[index, item]) => {
            let index = m.index_below(index, size + 1)?;
            m.sequence_mut(id)?.insert(index, item);
            m.done()
        }
        ("addAll(O)", &[other]) => {
            let items = m.copy_of(other, Model::items)?;
            m.sequence_mut(id)?.extend(items);
            m.done()
        }
        ("sort(O)", &[comparator]) if m.is_null(comparator)? => m.rearrange(this, Model::sorted),
        ("removeIf(O)", _) => {
            let (mut calls, mut kept) = (m.callbacks.iter(), VecDeque::new());
            for item in m.items(this)? {
                kept.extend((!streams::accepts(m, &mut calls, item)?).then_some(item));
            }
            *m.sequence_mut(id)? = kept;
            m.done()
        }
        ("clear()", []) => m.sequence_mut(id).map(VecDeque::clear).and_then(|()| m.done()),
        ("ensureCapacity(I)" | "trimToSize()", _) => m.done(),
        _ => at_an_end(m, id, method, rest),
    }
}

fn at_an_end(m: &mut Model, id: ObjectId, method: &str, args: &[Shadow]) -> Option<Modelled> {
    let is_stack = m.memory.heap.is_instance(id, "java.util.Stack");
    let method = match method {
        "push(O)" if is_stack => "addLast(O)",
        "pop()" if is_stack => "removeLast()",
        "peek()" if is_stack => "getLast()",
        _ => method,
    };
    let last = m.size(id)?.saturating_sub(1);
    let found = match (method, args) {
        ("add(O)" | "addLast(O)" | "offer(O)" | "offerLast(O)" | "addElement(O)", &[item]) => {
            m.sequence_mut(id)?.push_back(item);
            // `Stack.push` returns its argument.
            return if m.result() == Some(item.concrete) { m.passes(item) } else { m.done() };
        }
        ("addFirst(O)" | "offerFirst(O)" | "push(O)", &[item]) => {
            m.sequence_mut(id)?.push_front(item);
            return m.done();
        }
        ("getFirst()" | "peekFirst()" | "peek()" | "element()" | "firstElement()", []) => {
            m.item(id, 0)
        }
        ("getLast()" | "peekLast()" | "lastElement()", []) => m.item(id, last),
        ("removeFirst()" | "pollFirst()" | "poll()" | "pop()" | "remove()", []) => {
            m.sequence_mut(id)?.pop_front()
        }
        ("removeLast()" | "pollLast()", []) => m.sequence_mut(id)?.pop_back(),
        _ => return None,
    };
    m.passes(found.unwrap_or(Concrete::Null.into()))
}

/// Where `sought` is in a list, guarding each comparison on the way.
fn position(m: &mut Model, list: Shadow, sought: Shadow, backwards: bool) -> Option<Option<usize>> {
    let mut items: Vec<_> = m.items(list)?.into_iter().enumerate().collect();
    if backwards {
        items.reverse();
    }
    m.note(sought.deps);
    for (index, item) in items {
        let equal = m.equal(sought, item)?;
        if m.holds(equal) {
            return Some(Some(index));
        }
    }
    Some(None)
}

impl Model<'_> {
    pub fn sequence_mut(&mut self, id: ObjectId) -> Option<&mut VecDeque<Shadow>> {
        if let State::Sequence(items) = self.memory.heap.state_mut(id)? {
            Some(items)
        } else {
            None
        }
    }

    /// The elements that `list` finds in a collection, each depending on how it was reached.
    pub fn copy_of(
        &mut self,
        collection: Shadow,
        list: fn(&mut Self, Shadow) -> Option<Vec<Shadow>>,
    ) -> Option<Vec<Shadow>> {
        Some(list(self, collection)?.into_iter().map(|item| self.derived(item)).collect())
    }

    /// Puts the items of a list in another order.
    pub fn rearrange(
        &mut self,
        list: Shadow,
        arrange: fn(&mut Self, Vec<Shadow>) -> Option<Vec<Shadow>>,
    ) -> Option<Modelled> {
        let ((id, _), items) = (self.backing(list)?, self.items(list)?);
        for (index, item) in arrange(self, items)?.into_iter().enumerate() {
            self.set_item(id, index, item)?;
        }
        self.done()
    }
}
