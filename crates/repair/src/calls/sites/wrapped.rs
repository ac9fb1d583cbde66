//! A variable that is only ever passed to be wrapped holds the wrapper itself. The calls then
//! still get one and the same object, and the wrapping is written once.

use mendel_java::rewrite::Code;
use mendel_java::sequence::{Slot, Term};
use mendel_java::writer::Position;

use super::inputs::{Use, placed};
use crate::calls::problem::argument_at;

impl Use<'_, '_> {
    /// The argument as it stands, if its variable takes over the wrapping.
    pub fn wrap_at_definition(&self, wrapper: &Term) -> Option<Code> {
        let (pen, world) = (self.pen, self.pen.world);
        let slots = Vec::from_iter(wrapper.parts().filter_map(Term::slot));
        let [Slot::Argument(index)] = slots[..] else { return None };
        let is_main = |class: &str| world.diff.new.class(class).is_some();
        wrapper.operation().filter(|it| !it.has_receiver() && is_main(&it.owner))?;
        let name = argument_at(self.site, *index).filter(|it| it.is_variable())?;
        // Files that still compile are not at hand, and may use any other field.
        let variable = world.declaration(name).filter(|it| {
            it.symbol().is_some_and(|it| it.is_local() || it.has_modifier("private"))
        })?;
        let value = variable.child("initializer").filter(|it| {
            !it.is("NULL_LITERAL") && !it.is("NEW_ARRAY") && variable.text().ends_with(';')
        })?;
        let uses = world.uses_of(variable);
        let is_passed =
            |it| pen.sites.iter().any(|site| argument_at(*site, *index).as_ref() == Some(it));
        let throws = wrapper.parts().filter_map(Term::operation).any(|it| !it.throws.is_empty());
        if uses.len() < 2 || throws || !uses.iter().all(is_passed) {
            return None;
        }
        if uses[0] == name {
            let inputs = |_: &Slot, _: &_, position| Some(placed(value, position));
            pen.replace(value, pen.writer(value).term(wrapper, Position::Value, &inputs)?);
            pen.retype(variable, &wrapper.type_in(world.diff.new));
        }
        Some(name.into())
    }
}
