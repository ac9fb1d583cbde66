//! What a collection holds, seen through any wrappers and views.

use super::table::Order;
use crate::expr::{Const, Op};
use crate::memory::{Concrete, Description, ObjectId, Shadow};
use crate::models::State;
use crate::models::elements::LONGEST_RUN;
use crate::models::model::Model;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aspect {
    Whole,
    /// The keys of a map, or the members of a set.
    Keys,
    Values,
    Entries,
}

impl Model<'_> {
    /// The object that holds a collection's elements, and which part of it the collection shows.
    pub fn backing(&mut self, collection: Shadow) -> Option<(ObjectId, Aspect)> {
        let mut id = self.open(collection)?;
        let mut aspect = Aspect::Whole;
        // A view is made with the end of any chain, so one step is enough.
        if let &State::View(inner, part) = self.state(id)? {
            (id, aspect) = (self.open(Concrete::Object(inner).into())?, part);
        }
        match self.state(id)? {
            State::Table(table) if table.is_set => Some((id, Aspect::Keys)),
            State::Table(_) | State::Sequence(_) | State::ArrayView(_) => Some((id, aspect)),
            _ => None,
        }
    }

    pub fn size(&mut self, id: ObjectId) -> Option<usize> {
        match *self.state(id)? {
            State::Sequence(ref items) => Some(items.len()),
            State::Table(ref table) => Some(table.len()),
            State::ArrayView(array) => {
                let length = self.array_length(Concrete::Object(array).into())?;
                self.pin_index(length)
            }
            _ => None,
        }
    }

    /// An item of a list, to be checked against a recorded result.
    pub fn item(&self, id: ObjectId, index: usize) -> Option<Shadow> {
        match self.state(id)? {
            State::Sequence(items) => items.get(index).copied(),
            State::ArrayView(array) => self.memory.heap.last_stored(*array, index),
            _ => None,
        }
    }

    pub fn set_item(&mut self, id: ObjectId, index: usize, item: Shadow) -> Option<()> {
        match *self.memory.heap.state_mut(id)? {
            State::Sequence(ref mut items) => *items.get_mut(index)? = item,
            State::ArrayView(array) => self.memory.heap.set_element(array, index, item),
            _ => return None,
        }
        Some(())
    }

    /// The elements in the order of iteration, if that is known.
    pub fn items(&mut self, collection: Shadow) -> Option<Vec<Shadow>> {
        self.gather(collection, Self::entries_in_order)
    }

    /// The elements in any order.
    pub fn members(&mut self, collection: Shadow) -> Option<Vec<Shadow>> {
        self.gather(collection, |m, id| Some(m.table(id)?.entries().collect()))
    }

    /// The keys and values of a map, in any order.
    pub fn mappings(&mut self, map: Shadow) -> Option<Vec<(Shadow, Shadow)>> {
        let (id, _) = self.backing(map)?;
        Some(self.table(id).filter(|table| table.len() <= LONGEST_RUN)?.entries().collect())
    }

    pub fn ordered_mappings(&mut self, map: Shadow) -> Option<Vec<(Shadow, Shadow)>> {
        self.backing(map).and_then(|(id, _)| self.entries_in_order(id))
    }

    pub fn entries_in_order(&mut self, id: ObjectId) -> Option<Vec<(Shadow, Shadow)>> {
        let table = self.table(id)?;
        match table.order {
            Order::Unknown if table.len() > 1 => None,
            Order::Sorted => {
                let keys = self.sorted(table.entries().map(|(key, _)| key).collect())?;
                keys.into_iter().map(|key| self.entry_of(id, key.concrete)).collect()
            }
            _ => Some(table.entries().collect()),
        }
    }

    /// Values or enum constants in their natural order, with guards that they stay in it.
    pub fn sorted(&mut self, items: Vec<Shadow>) -> Option<Vec<Shadow>> {
        let ranks: Option<Vec<Const>> = items.iter().map(|&item| self.rank(item)).collect();
        let ranks = ranks?;
        ranks.iter().try_for_each(|rank| {
            Op::Compare.evaluate(&[rank.clone(), ranks[0].clone()]).map(drop)
        })?;
        let mut order: Vec<usize> = (0..items.len()).collect();
        order.sort_by(|&a, &b| {
            let sign = Op::Compare.evaluate(&[ranks[a].clone(), ranks[b].clone()]);
            sign.and_then(|sign| sign.as_int()).unwrap_or(0).cmp(&0)
        });
        for pair in order.windows(2) {
            let (a, b) = (items[pair[0]], items[pair[1]]);
            if a.expr.or(b.expr).is_some() {
                let (a, b) = (self.memory.content(a)?, self.memory.content(b)?);
                // The sort is stable, so a tie keeps only a pair that was in order already.
                let op = if pair[0] < pair[1] { Op::Le } else { Op::Lt };
                let operands = [term!(self, Compare(a, b)), term!(self, 0)];
                self.op(op, &operands).map(|in_order| self.holds(in_order))?;
            }
        }
        Some(order.into_iter().map(|index| items[index]).collect())
    }

    fn rank(&self, item: Shadow) -> Option<Const> {
        self.free_reference(item).is_none().then_some(())?;
        match item.concrete.as_object().map(|id| self.memory.heap.description(id)) {
            Some(Description::Enum { ordinal, .. }) => Some(Const::Int(*ordinal)),
            _ => self.memory.heap.value(item.concrete),
        }
    }

    fn gather(
        &mut self,
        collection: Shadow,
        entries: impl FnOnce(&mut Self, ObjectId) -> Option<Vec<(Shadow, Shadow)>>,
    ) -> Option<Vec<Shadow>> {
        let (id, aspect) = self.backing(collection)?;
        (self.size(id)? <= LONGEST_RUN).then_some(())?;
        match (self.state(id)?, aspect) {
            (State::Sequence(items), _) => Some(items.iter().copied().collect()),
            (&State::ArrayView(array), _) => self.elements(Concrete::Object(array).into()),
            (_, Aspect::Keys) => Some(entries(self, id)?.into_iter().map(|(key, _)| key).collect()),
            (_, Aspect::Values) => Some(entries(self, id)?.into_iter().map(|(_, it)| it).collect()),
            _ => None,
        }
    }
}
