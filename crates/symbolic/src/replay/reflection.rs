//! Reflection and `clone`, which reach fields and methods that replay shadows itself.

use super::invoke::Pending;
use super::machine::Machine;
use crate::call::{Modelled, Outcome};
use crate::memory::{Concrete, Description, FieldId, Shadow};
use crate::program::Method;

const FIELD: &str = "java.lang.reflect.Field";
const METHOD: &str = "java.lang.reflect.Method";
const CONSTRUCTOR: &str = "java.lang.reflect.Constructor";

impl Machine<'_> {
    pub fn reflection(&mut self, call: &Pending, outcome: Outcome) -> Option<Modelled> {
        let member = &call.callee.member;
        match (member.owner.as_str(), &call.operands[..], outcome) {
            (FIELD, &[field, base], Outcome::Returned(value)) if member.name.starts_with("get") => {
                self.reflective_read(field, base, value)
            }
            (FIELD, &[field, base, value], Outcome::Void) if member.name.starts_with("set") => {
                self.reflective_write(field, base, value)
            }
            (METHOD | CONSTRUCTOR, _, Outcome::Returned(value)) if is_invocation(call) => {
                let callback = call.callbacks.first.last()?;
                let result = callback.result.unwrap_or(Concrete::Null.into());
                self.adapt(result, value).map(Modelled::from)
            }
            ("java.lang.Object", &[original], Outcome::Returned(copy))
                if member.name == "clone" =>
            {
                self.clone_fields(original, copy)
            }
            _ => None,
        }
    }

    /// The operands of a method that `Method.invoke` or `Constructor.newInstance` has entered.
    pub fn reflected(
        &mut self,
        call: &Pending,
        method: &Method,
        recorded: &[Concrete],
    ) -> Option<Vec<Shadow>> {
        let array = call.operands.last().filter(|_| is_invocation(call))?.concrete.as_object();
        let receiver = call.operands.get(1).filter(|_| !method.is_static && !method.is_constructor);
        let count = recorded.len().checked_sub(receiver.iter().len())?;
        let arguments = (0..count).map(|index| self.memory.heap.last_stored(array?, index));
        let passed: Vec<Shadow> =
            receiver.copied().map(Some).into_iter().chain(arguments).collect::<Option<_>>()?;
        let mut operands = Vec::from_iter(method.is_constructor.then(|| self.stand_in()));
        for (value, &recorded) in passed.into_iter().zip(recorded) {
            operands.push(self.adapt(value, recorded)?);
        }
        Some(operands)
    }

    fn reflective_read(&mut self, field: Shadow, base: Shadow, read: Concrete) -> Option<Modelled> {
        let (field, heap) = (self.reflected_field(field)?, &self.memory.heap);
        let own = base.concrete.as_object().and_then(|id| heap.field(id, field));
        let stored = own.or_else(|| heap.statics.get(&field).copied());
        let value = stored.and_then(|stored| self.adapt(stored, read)).unwrap_or(read.into());
        Some(Modelled { expr: value.expr, deps: self.memory.deps.union(value.deps, base.deps) })
    }

    /// Reflection unboxes for a primitive field, so its reader has to expect a box.
    fn reflective_write(&mut self, field: Shadow, base: Shadow, value: Shadow) -> Option<Modelled> {
        let (field, value) = (self.reflected_field(field)?, self.as_written(value));
        match base.concrete.as_object() {
            Some(id) => self.memory.heap.set_field(id, field, value),
            None => drop(self.memory.heap.statics.insert(field, value)),
        }
        Some(Modelled::default())
    }

    fn reflected_field(&mut self, field: Shadow) -> Option<FieldId> {
        let description = self.memory.heap.description(field.concrete.as_object()?).clone();
        let Description::Field { owner, name } = description else { return None };
        self.program.origin(&owner.name)?;
        Some(self.field_named(&owner.name, &name).id)
    }

    fn clone_fields(&mut self, original: Shadow, copy: Concrete) -> Option<Modelled> {
        let (from, to) = (original.concrete.as_object()?, copy.as_object()?);
        let heap = &mut self.memory.heap;
        self.program.origin(heap.class_name(from))?;
        heap.object_mut(to).fields = heap.object(from).fields.clone();
        heap.object_mut(to).taint = heap.taint(from);
        Some(Modelled { expr: None, deps: original.deps })
    }
}

fn is_invocation(call: &Pending) -> bool {
    let member = &call.callee.member;
    matches!((&*member.owner, &*member.name), (METHOD, "invoke") | (CONSTRUCTOR, "newInstance"))
}
