//! A stub's method or a lambda follows the method that it implements, and keeps its body.

use mendel_java::layout::{new_line_like, whole_lines};
use mendel_java::rewrite::Code;
use mendel_java::sequence::{Operation, Slot, Term};
use mendel_java::syntax::Node;
use mendel_java::types::{Bindings, Type};
use mendel_java::writer::Position;

use super::inputs::Use;
use crate::calls::fix::Recipe;
use crate::calls::flow::returned_by;
use crate::calls::values::{conversions, zero};

impl<'a> Use<'_, 'a> {
    pub fn follow_override(&self, recipe: &Recipe) -> Option<()> {
        let (site, pen) = (self.site, self.pen);
        let new = recipe.term.operation().filter(|it| it.has_receiver() && !it.is_field())?;
        let bindings = pen.bindings_in(site.enclosing_class()?, &new.owner);
        let (text, result) = (&site.unit.text, site.child("returnType")?);
        let start = result.span().end + text[result.span().end..].find(site.name())?;
        let after_last = site.list("parameters").last().map_or(start, |last| last.span().end);
        let end = after_last + text[after_last..].find(')')? + 1;
        let list = self.parameter_list(&recipe.term, &bindings, true)?;
        let old = site.list("parameters");
        if old.len() == list.len() {
            // The line breaks between the parameters stay.
            pen.rewrite(site.unit, start..start + site.name().len(), new.name.as_str());
            old.into_iter().zip(list).try_for_each(|(was, now)| pen.replace(was, now));
        } else {
            pen.rewrite(
                site.unit,
                start..end,
                Code::from(new.name.as_str()) + "(" + Code::joined(list, ", ") + ")",
            );
        }
        let wanted = new.result.substituted(&bindings);
        if !pen.world.fits(&pen.world.type_of(result), &wanted) {
            pen.retype(site, &wanted);
            self.follow_returns(recipe, &wanted);
        }
        self.narrow_throws(new, end)
    }

    pub fn follow_lambda(&self, recipe: &Recipe) -> Option<()> {
        let (site, new) = (self.site, recipe.term.operation()?);
        let bindings = self.pen.world.diff.new.bindings(&self.pen.world.type_of(site), &new.owner);
        let has_types = site.list("parameters").iter().any(|it| it.child("type").is_some());
        let list = self.parameter_list(&recipe.term, &bindings, has_types)?;
        let arrow = site.unit.text[..site.child("body")?.span().start].rfind("->")?;
        let is_bare = list.len() == 1 && !has_types;
        let list = Code::joined(list, ", ");
        self.pen.rewrite(
            site.unit,
            site.span().start..arrow,
            if is_bare { list + " " } else { Code::from("(") + list + ") " },
        );
        self.follow_returns(recipe, &new.result)
    }

    /// The new parameters, under the old names where there are any.
    fn parameter_list(
        &self,
        call: &Term,
        bindings: &Bindings,
        has_types: bool,
    ) -> Option<Vec<Code>> {
        let (old, writer) = (self.site.list("parameters"), self.pen.writer(self.site));
        let new = call.operation()?;
        let (mut list, mut added) = (Vec::new(), Vec::new());
        for (term, parameter) in call.arguments().iter().zip(&new.parameters) {
            let wanted = parameter.declared.substituted(bindings);
            let kept = match term.slot() {
                Some(Slot::Argument(index)) => old.get(*index),
                _ => None,
            };
            let name = kept
                .map_or_else(|| self.free_name(&parameter.name, &wanted), |it| it.name().into());
            added.extend(kept.is_none().then(|| (name.clone(), wanted.clone())));
            list.push(match kept {
                Some(kept)
                    if !has_types || self.pen.world.type_of(*kept).erased() == wanted.erased() =>
                {
                    Code::from(*kept)
                }
                _ if has_types => format!("{} {name}", writer.type_name(&wanted)).into(),
                _ => name.into(),
            });
        }
        let is_kept = |index: usize| {
            call.arguments().iter().any(|it| it.slot() == Some(&Slot::Argument(index)))
        };
        for (_, lost) in old.iter().enumerate().filter(|(index, _)| !is_kept(*index)) {
            self.read_from(*lost, &added)?;
        }
        Some(list)
    }

    /// The body reads what a lost parameter held from one of the new ones.
    fn read_from(&self, lost: Node<'a>, added: &[(String, Type)]) -> Option<()> {
        let (world, uses) = (self.pen.world, self.pen.world.uses_of(lost));
        if uses.is_empty() {
            return Some(());
        }
        let ways = added.iter().flat_map(|(name, of)| {
            let found = conversions(
                world,
                lost,
                &Term::Input(Slot::Result, of.clone()),
                lost.name(),
                &world.type_of(lost),
            );
            found.into_iter().map(move |way| (name, way))
        });
        let (name, way) = ways.min_by(|a, b| a.1.cost.total_cmp(&b.1.cost))?;
        uses.into_iter().try_for_each(|it| {
            self.pen.replace(it, self.pen.around(it, &way.term, name.as_str().into())?)
        })
    }

    fn follow_returns(&self, recipe: &Recipe, wanted: &Type) -> Option<()> {
        let (site, body) = (self.site, self.site.child("body")?);
        if let Some(result) = &recipe.result {
            let values = if body.is("BLOCK") { returned_by(site) } else { vec![body] };
            return values.into_iter().try_for_each(|value| self.pen.give_result(value, result));
        }
        if wanted.is_void() && site.is("METHOD") {
            return returned_by(site).into_iter().try_for_each(|it| self.drop_result(it, body));
        }
        if self.old.result.is_void() && !wanted.is_void() && body.is("BLOCK") {
            let value =
                self.pen.writer(site).term(&zero(wanted), Position::Value, &|_, _, _| None)?;
            let last = body.list("statements").pop().filter(|last| !last.is("THROW"));
            let (at, lead) = last.map_or((body.span().start + 1, " ".into()), |it| {
                (it.span().end, new_line_like(&site.unit.text, it.span().start))
            });
            self.pen.rewrite(site.unit, at..at, Code::from(lead) + "return " + value + ";");
        }
        Some(())
    }

    /// A call is still made, for its effect.
    fn drop_result(&self, value: Node<'a>, body: Node<'a>) -> Option<()> {
        let (pen, unit, statement) = (self.pen, value.unit, value.parent()?);
        let is_last = body.list("statements").last() == Some(&statement);
        let is_idle = value.literal().is_some() || value.is("NULL_LITERAL") || value.is_name();
        let has_effect = value.is_call() || value.kind().ends_with("CREMENT");
        match (is_idle, is_last) {
            (true, true) => pen.rewrite(unit, whole_lines(&unit.text, statement.span()), ""),
            (true, false) => pen.replace(statement, "return;"),
            (false, true) if has_effect => pen.replace(statement, Code::from(value) + ";"),
            (false, false) if has_effect && statement.role() == "statements" => {
                let gap = new_line_like(&unit.text, statement.span().start);
                pen.replace(statement, Code::from(value) + ";" + gap + "return;")
            }
            _ => None,
        }
    }

    /// An override may not throw more than the method that it overrides.
    fn narrow_throws(&self, new: &Operation, start: usize) -> Option<()> {
        let (api, declared) = (self.pen.world.diff.new, self.site.list("throws"));
        let is_allowed = |name: &&Node| {
            let class = self.pen.world.type_of(**name).erased();
            !api.is_checked_exception(&class) || new.throws.iter().any(|it| api.extends(&class, it))
        };
        let allowed: Vec<Code> =
            declared.iter().filter(is_allowed).map(|it| Code::from(*it)).collect();
        let lead = if allowed.is_empty() { "" } else { " throws " };
        let end = declared.last().filter(|_| allowed.len() < declared.len())?.span().end;
        self.pen.rewrite(self.site.unit, start..end, Code::from(lead) + Code::joined(allowed, ", "))
    }
}
