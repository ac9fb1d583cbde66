//! The statements that a recipe puts before or after the one that holds a call.

use mendel_java::layout::new_line_like;
use mendel_java::rewrite::Code;
use mendel_java::sequence::{Kind, Slot, Term};
use mendel_java::syntax::Node;
use mendel_java::value::Value;
use mendel_java::writer::Position;

use super::inputs::Use;
use crate::calls::fix::Recipe;
use crate::calls::problem::argument_at;

impl Use<'_, '_> {
    /// Writes the statements that prepare the receiver, before the one that holds the call.
    pub fn prepare(&self, recipe: &Recipe) -> Option<()> {
        if recipe.before.is_empty() {
            return Some(());
        }
        let (statement, writer) = (self.site.statement()?, self.pen.writer(self.site));
        let inputs = |slot: &Slot, of: &_, position| self.input(slot, of, position);
        let line = new_line_like(&self.site.unit.text, statement.span().start);
        let mut code = Code::default();
        if let Some(made) = &recipe.prepared {
            let of = made.type_in(self.pen.world.diff.new);
            let head = format!("{} {} = ", writer.type_name(&of), self.prepared_name(&of));
            code = code + head + writer.term(made, Position::Value, &inputs)? + ";" + line.as_str();
        }
        let is_needed = |term: &&Term| recipe.prepared.is_none() || !self.writes_default(term);
        for term in recipe.before.iter().filter(is_needed) {
            code = code + writer.term(term, Position::Value, &inputs)? + ";" + line.as_str();
        }
        self.pen.replace(statement, code + statement)
    }

    /// Whether the statement would give a new object's field the literal that it starts with.
    fn writes_default(&self, statement: &Term) -> bool {
        let Term::Apply(field, operands) = statement else { return false };
        let Some(Slot::Argument(index)) = operands.last().and_then(Term::slot) else {
            return false;
        };
        let Some(value) = argument_at(self.site, *index).and_then(Node::literal) else {
            return false;
        };
        let first = self.pen.world.diff.new.initial_values(field).pop();
        field.kind == Kind::Write
            && match first {
                Some(first) => {
                    first.typed_as(&field.parameters[0].declared) == Term::Literal(value.clone())
                }
                None => matches!(value, Value::Null | Value::Boolean { value: false }),
            }
    }

    /// Writes the statements that go on to set up the new object, after the one that stores it.
    pub fn set_up(&self, recipe: &Recipe) -> Option<()> {
        if recipe.afterwards.is_empty() {
            return Some(());
        }
        let (site, writer) = (self.site, self.pen.writer(self.site));
        let statement = site.statement().filter(|it| it.role() == "statements")?;
        let name = site
            .parent()?
            .child("variable")
            .map_or(self.pen.world.target_of(site)?.name(), Node::text);
        let inputs = |slot: &Slot, of: &_, position| match slot {
            Slot::Result => Some(name.into()),
            _ => self.input(slot, of, position),
        };
        let end = statement.span().end;
        let mut code = Code::from(";");
        for term in &recipe.afterwards {
            code = code
                + new_line_like(&site.unit.text, statement.span().start)
                + writer.term(term, Position::Value, &inputs)?
                + ";";
        }
        self.pen.rewrite(site.unit, end - 1..end, code)
    }
}
