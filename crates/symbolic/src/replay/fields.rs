//! Fields and statics. A read keeps the stored shadow only if that agrees with the recorded value.

use mendel_bytecode::MemberRef;
use rustc_hash::FxHashMap;

use super::machine::{Machine, Step};
use crate::memory::{Concrete, Deps, FieldId, ObjectId, Shadow};
use crate::run::Origin;

#[derive(Clone, Copy)]
pub(super) struct Field {
    pub id: FieldId,
    is_main: bool,
}

#[derive(Default)]
pub(super) struct FieldIds {
    by_name: FxHashMap<(String, String), FieldId>,
    /// By the address of an instruction's operand, which the program keeps in place.
    by_operand: FxHashMap<usize, Field>,
}

impl<'p> Machine<'p> {
    pub fn get_static(&mut self, member: &'p MemberRef) -> Step {
        let recorded = self.thread.value()?;
        let field = self.field(member);
        let stored = self.memory.heap.statics.get(&field.id).copied();
        let value = stored.and_then(|it| self.as_read(it, recorded)).unwrap_or(recorded.into());
        let value = self.read_from_state((member, field.id), None, value);
        let value = self.after_read(field, value);
        self.push(value)
    }

    pub fn put_static(&mut self, member: &'p MemberRef) -> Step {
        self.thread.tick()?;
        let [value] = self.pop()?;
        let (field, value) = (self.field(member), self.as_written(value));
        let value = self.write_to_state((member, field.id), None, value);
        self.memory.heap.statics.insert(field.id, value);
        Ok(())
    }

    pub fn get_field(&mut self, member: &'p MemberRef) -> Step {
        let [base] = self.top()?;
        let object = self.dereference(base)?;
        let recorded = self.thread.value()?;
        self.pop::<1>()?;
        let field = self.field(member);
        let stored = self.memory.heap.field(object, field.id);
        let stored = stored.and_then(|it| self.as_read(it, recorded));
        let value = stored.unwrap_or_else(|| self.unseen_field(object, recorded));
        let value = self.read_from_state((member, field.id), Some(base), value);
        let deps = self.memory.deps.union(value.deps, base.deps);
        let value = self.after_read(field, value.with_deps(deps));
        self.push(value)
    }

    pub fn put_field(&mut self, member: &'p MemberRef) -> Step {
        let [base, value] = self.top()?;
        let object = self.dereference(base)?;
        self.pop::<2>()?;
        let (field, value) = (self.field(member), self.as_written(value));
        let value = self.write_to_state((member, field.id), Some(base), value);
        self.memory.heap.set_field(object, field.id, value);
        Ok(())
    }

    /// Reflection stores a box where the field holds its content, and may widen it.
    fn as_read(&mut self, stored: Shadow, recorded: Concrete) -> Option<Shadow> {
        if stored.concrete != recorded && recorded.is_reference() {
            return None;
        }
        self.adapt(stored, recorded)
    }

    /// A field that still has its default owes nothing to the calls that the object went through.
    fn unseen_field(&self, object: ObjectId, recorded: Concrete) -> Shadow {
        let is_default = matches!(recorded, Concrete::Null | Concrete::Int(0) | Concrete::Long(0));
        let deps = if is_default { Deps::NONE } else { self.memory.heap.taint(object) };
        Shadow::from(recorded).with_deps(deps)
    }

    fn after_read(&mut self, field: Field, value: Shadow) -> Shadow {
        self.note_read(value.deps);
        let is_unmarked = field.is_main && !value.deps.has_main() && !self.is_in(Origin::Main);
        if is_unmarked { self.marked_as_older(value) } else { value }
    }

    pub fn field(&mut self, member: &'p MemberRef) -> Field {
        let address = std::ptr::from_ref(member).addr();
        if let Some(&field) = self.fields.by_operand.get(&address) {
            return field;
        }
        let field = self.field_named(&member.owner, &member.name);
        self.fields.by_operand.insert(address, field);
        field
    }

    pub fn field_named(&mut self, owner: &str, name: &str) -> Field {
        let declarer = self.program.declarer(owner, name);
        let next = FieldId(self.fields.by_name.len() as u32);
        let id = *self.fields.by_name.entry((declarer.to_owned(), name.to_owned())).or_insert(next);
        Field { id, is_main: self.program.origin(declarer) == Some(Origin::Main) }
    }
}
