//! Writes a recipe in the place of a method reference.

use mendel_java::rewrite::Code;
use mendel_java::sequence::{Kind, Slot, Term};
use mendel_java::types::Type;
use mendel_java::writer::Position;

use super::inputs::Use;
use crate::calls::fix::Recipe;
use crate::calls::uses::qualifier;

impl Use<'_, '_> {
    /// A reference stays one if only the name differs, and else becomes a lambda.
    pub fn reference(&self, recipe: &Recipe) -> Option<()> {
        let (site, term) = (self.site, &recipe.term);
        let old_slots = self.old.has_receiver().then_some(Slot::Receiver).into_iter();
        let old_slots: Vec<Slot> =
            old_slots.chain((0..self.old.parameters.len()).map(Slot::Argument)).collect();
        let is_direct = recipe.result.is_none()
            && term.operands().iter().map(Term::slot).eq(old_slots.iter().map(Some));
        let is_unbound = qualifier(site)?.symbol().is_some_and(|it| it.is_class())
            || qualifier(site)?.is("PARAMETERIZED_TYPE");
        if let Some(new) = term
            .operation()
            .filter(|it| is_direct && !it.is_field() && (is_unbound || it.has_receiver()))
        {
            let name = if new.kind == Kind::Constructor { "new" } else { &new.name };
            let is_at_home = !is_unbound || self.pen.world.diff.new.extends(&self.home, &new.owner);
            let owner = if is_at_home {
                qualifier(site)?.into()
            } else {
                Code::from(self.pen.writer(site).class_named(&new.owner))
            };
            return self.pen.replace(site, owner + "::" + name);
        }
        let name_of = |slot: &Slot| match slot {
            Slot::Argument(index) => Some(self.free_name(
                &self.old.parameters[*index].name,
                &self.old.parameters[*index].declared,
            )),
            Slot::Receiver if is_unbound => Some(self.free_name("", &Type::named(&self.home))),
            _ => None,
        };
        let names: Vec<String> = old_slots.iter().filter_map(name_of).collect();
        let inputs = |slot: &Slot, of: &_, position| {
            name_of(slot).map(Code::from).or_else(|| self.input(slot, of, position))
        };
        let mut body = self.pen.writer(site).term(term, Position::Value, &inputs)?;
        if let Some(result) = &recipe.result {
            body = self.pen.around(site, &result.back, body)?;
        }
        let list =
            if names.len() == 1 { names.concat() } else { format!("({})", names.join(", ")) };
        self.pen.replace(site, Code::from(list) + " -> " + body)
    }
}
