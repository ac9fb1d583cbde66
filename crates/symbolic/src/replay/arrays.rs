//! Arrays. An index that has an expression is guarded to its range, and then held at its value.

use super::checks::{alone, is_tracked};
use super::machine::{Machine, Step, Stop};
use crate::expr::{Expr, Relation};
use crate::memory::{Concrete, Deps, ObjectId, Shadow};
use crate::run::{Cause, Origin};

const NO_ARRAY: Stop = Stop::Misfit("an operand is not an array");

impl Machine<'_> {
    pub fn new_array(&mut self, dimensions: usize) -> Step {
        let stack = &self.frame()?.stack;
        let lengths = stack[stack.len().saturating_sub(dimensions)..].to_vec();
        for &length in &lengths {
            let is_negative = self.relation(Relation::Lt, alone(length));
            self.guard(is_negative, alone(length));
        }
        let array = self.thread.value()?;
        self.pop_many(dimensions)?;
        let (id, &length) = array.as_object().zip(lengths.first()).ok_or(NO_ARRAY)?;
        let recorded = self.memory.heap.array_length(id).ok_or(NO_ARRAY)?;
        let length = self.check(length, recorded.concrete);
        self.memory.heap.set_array_length(id, length);
        if dimensions == 1 {
            self.memory.heap.set_zeroed(id);
        }
        let inner = self.memory.deps_of(&lengths[1..]);
        self.memory.add_taint(id, inner);
        self.push(array)
    }

    pub fn array_length(&mut self) -> Step {
        let [array] = self.top()?;
        let id = self.dereference(array)?;
        self.pop::<1>()?;
        let length = self.memory.heap.array_length(id).ok_or(NO_ARRAY)?;
        let deps = self.memory.deps.union(length.deps, array.deps);
        self.note_read(deps);
        self.push(length.with_deps(deps))
    }

    pub fn array_load(&mut self) -> Step {
        let [array, index] = self.top()?;
        let (id, place) = self.place(array, index)?;
        let recorded = self.thread.value()?;
        self.pop::<2>()?;
        let element = self.element(id, place, recorded);
        let chosen_by = self.choice_by(index);
        let deps = self.memory.deps.union_all([element.deps, array.deps, chosen_by]);
        self.note_read(deps);
        self.push(element.with_deps(deps))
    }

    pub fn array_store(&mut self, is_reference: bool) -> Step {
        let [array, index, value] = self.top()?;
        let (id, place) = self.place(array, index)?;
        if is_reference {
            self.thread.tick()?;
        }
        self.pop::<3>()?;
        let value = self.as_written(value);
        self.memory.heap.set_element(id, place, value);
        Ok(())
    }

    /// An exact index is held by a guard, so no input on this path chooses another element.
    fn choice_by(&mut self, index: Shadow) -> Deps {
        match index.expr {
            Some(expr) if !self.memory.exprs.has_opaque(expr) => {
                self.memory.deps.settled(index.deps)
            }
            _ => self.lose(index.deps, || Cause::Index),
        }
    }

    fn element(&mut self, id: ObjectId, place: usize, recorded: Concrete) -> Shadow {
        let heap = &self.memory.heap;
        let as_read = |stored: Shadow| match heap.stands_for(stored.concrete, recorded) {
            true => Shadow { concrete: recorded, ..stored },
            false => stored,
        };
        match heap.last_stored(id, place).map(as_read) {
            // Main code may have filled a test's array through a model, which leaves no mark.
            Some(stored) if stored.concrete == recorded && self.is_in(Origin::Test) => {
                stored.with_deps(self.memory.deps.union(stored.deps, self.memory.heap.taint(id)))
            }
            Some(stored) if stored.concrete == recorded => stored,
            stored => {
                if stored.is_some() {
                    self.memory.forget(id);
                }
                let value = Shadow::from(recorded).with_deps(self.memory.heap.taint(id));
                self.memory.heap.set_element(id, place, value);
                value
            }
        }
    }

    /// The array and the position in it, or a wait for the exception.
    fn place(&mut self, array: Shadow, index: Shadow) -> Step<(ObjectId, usize)> {
        let id = self.dereference(array)?;
        let length = self.memory.heap.array_length(id).ok_or(NO_ARRAY)?;
        let (at, end) = index.concrete.as_int().zip(length.concrete.as_int()).ok_or(NO_ARRAY)?;
        if is_tracked(&[index, length]) {
            let in_range = self.in_range(index, length);
            self.guard(in_range, [index, length]);
        }
        if !(0..end).contains(&at) {
            return Err(Stop::Waiting);
        }
        let held = [index, index.concrete.into()];
        let is_held = self.relation(Relation::Eq, held);
        self.guard(is_held, held);
        Ok((id, at as usize))
    }

    fn in_range(&mut self, index: Shadow, length: Shadow) -> Option<Expr> {
        let bounds = [(Relation::Ge, alone(index)), (Relation::Lt, [index, length])];
        let bounds = bounds.map(|(relation, sides)| self.relation(relation, sides));
        bounds[0].or(bounds[1])?;
        self.memory.exprs.all(bounds.into_iter().flatten())
    }
}
