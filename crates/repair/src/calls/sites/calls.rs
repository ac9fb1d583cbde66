//! Writes a recipe in the place of a call, or of the use of a field.

use mendel_java::imports::Import;
use mendel_java::rewrite::Code;
use mendel_java::sequence::{Kind, Operation, Slot, Term};
use mendel_java::syntax::Node;
use mendel_java::value::Value;
use mendel_java::writer::Position;

use super::draft::Pen;
use super::inputs::Use;
use crate::calls::fix::Recipe;
use crate::calls::uses::{calls_super_implicitly, qualifier};

impl<'a> Pen<'a> {
    pub fn member(
        &self,
        site: Node<'a>,
        old: &Operation,
        class: &str,
        recipe: &Recipe,
    ) -> Option<()> {
        let at = Use { pen: self, site, old, home: self.world.diff.new_name(class) };
        match site.kind() {
            "METHOD" => return at.follow_override(recipe),
            "LAMBDA_EXPRESSION" => return at.follow_lambda(recipe),
            "MEMBER_REFERENCE" => return at.reference(recipe),
            _ if calls_super_implicitly(site) && old.kind == Kind::Constructor => {
                return at.call_super(&recipe.term);
            }
            _ => {}
        }
        if at.assert_presence(&recipe.term).is_some() {
            return Some(());
        }
        let mut code = at.code(&recipe.term)?;
        at.follow_exceptions(recipe);
        at.prepare(recipe)?;
        at.set_up(recipe)?;
        if old.kind == Kind::Constructor {
            self.store_as(site, &recipe.term.type_in(self.world.diff.new));
        }
        if at.makes_a_copy(&recipe.term) {
            code = Code::from(qualifier(site).filter(|it| it.is_variable())?) + " = " + code;
        }
        match &recipe.result {
            Some(result) => self.use_result(site, code, result),
            None => self.replace(site, code),
        }
    }
}

impl<'a> Use<'_, 'a> {
    fn code(&self, term: &Term) -> Option<Code> {
        let (site, writer) = (self.site, self.pen.writer(self.site));
        let inputs = |slot: &Slot, of: &_, position| self.input(slot, of, position);
        let is_operand = site.role() == "expression"
            && site.parent().is_some_and(|it| it.is("MEMBER_SELECT"))
            || site.role().ends_with("Operand");
        let Some(new) = term.operation() else {
            return writer.term(
                term,
                if is_operand { Position::Operand } else { Position::Value },
                &inputs,
            );
        };
        let head = match self.kept_head(term, new) {
            Some(head) => head,
            None if site.child("classBody").is_some()
                || matches!(site.name(), "super" | "this") =>
            {
                return None;
            }
            None => writer.head(new, term.operands().first(), &inputs)?,
        };
        self.retire_import(new);
        let arguments = self.arguments(term)?;
        Some(match new.kind {
            Kind::Read => head,
            Kind::Write => head + " = " + Code::joined(arguments, ""),
            Kind::Constructor | Kind::Method => head + self.argument_list(arguments),
        })
    }

    /// Nobody writes `assertTrue(x != null)`.
    fn assert_presence(&self, term: &Term) -> Option<()> {
        let Term::Operator(sign @ ("==" | "!="), operands) = term else { return None };
        let [value, Term::Literal(Value::Null)] = &operands[..] else { return None };
        let check = self.site.parent().filter(|it| {
            matches!(it.name(), "assertTrue" | "assertFalse")
                && it.symbol().is_some_and(|it| it.class.contains("junit."))
        })?;
        let is_absent = (check.name() == "assertTrue") == (*sign == "==");
        let code = self.code(value)?;
        let name = if is_absent { "assertNull" } else { "assertNotNull" };
        let renamed = self.pen.writer(check).rename_call(check, name);
        self.pen.rewrite(check.unit, renamed.span, renamed.text);
        self.pen.replace(self.site, code)
    }

    /// The old text before the arguments, as far as it still holds.
    fn kept_head(&self, term: &Term, new: &Operation) -> Option<Code> {
        let (site, api) = (self.site, self.pen.world.diff.new);
        let named = if site.is("ASSIGNMENT") { site.child("variable")? } else { site };
        let start = site.span().start;
        if self.old.kind == Kind::Constructor || new.kind == Kind::Constructor {
            let name = site.child("identifier").or(site.child("methodSelect"))?;
            return (self.old.kind == new.kind && new.owner == self.home)
                .then(|| (start..name.span().end).into());
        }
        let keeps_receiver =
            new.has_receiver() && term.operands()[0].slot() == Some(&Slot::Receiver);
        let keeps_class =
            new.is_static() && self.old.is_static() && api.extends(&self.home, &new.owner);
        let is_imported = new.is_static() && self.old.is_static() && self.static_import().is_some();
        if is_imported {
            self.pen
                .writer(site)
                .import(true, format!("{}.{}", new.owner.replace('$', "."), new.name));
        }
        let before_name = Code::from(start..named.name_span().start);
        (keeps_receiver || keeps_class || is_imported).then(|| before_name + new.name.as_str())
    }

    fn static_import(&self) -> Option<&'a Import> {
        let mut imports =
            self.site.unit.header.imports.iter().filter(|_| qualifier(self.site).is_none());
        imports.find(|import| import.is_static && import.last_name() == self.old.name)
    }

    /// An overload may keep a method's old name in use.
    fn retire_import(&self, new: &Operation) {
        let members = self.pen.world.diff.new.members(&self.home);
        let is_kept = members.iter().any(|it| it.is_static() && it.name == self.old.name);
        let import = self.static_import().filter(|_| {
            !is_kept || (new.name == self.old.name && !members.iter().any(|it| **it == *new))
        });
        self.pen.in_file(self.site.unit, |file| file.stale_imports.extend(import.cloned()));
    }

    /// The parentheses and what is between them, with the old line breaks and comments.
    fn argument_list(&self, arguments: Vec<Code>) -> Code {
        let (site, old) = (self.site, self.site.arguments());
        let text = &site.unit.text;
        let name = site.child("identifier").or(site.child("methodSelect"));
        let (Some(name), Some(first), Some(last), false) =
            (name, old.first(), old.last(), arguments.is_empty())
        else {
            let body = site.child("classBody").map(|body| Code::from(" ") + body);
            return Code::from("(")
                + Code::joined(arguments, ", ")
                + ")"
                + body.unwrap_or_default();
        };
        let mut code = Code::from(&text[name.span().end..first.span().start]);
        let mut gaps: Vec<&str> =
            old.windows(2).map(|pair| &text[pair[0].span().end..pair[1].span().start]).collect();
        let is_reordered = arguments.len() == old.len();
        let gap_before = |index: usize, argument: &Code| {
            let own =
                old.iter().position(|it| Code::from(*it) == *argument).filter(|_| !is_reordered);
            own.or(is_reordered.then_some(index)).and_then(|at| at.checked_sub(1))
        };
        for (index, argument) in arguments.iter().enumerate() {
            let gap = gap_before(index, argument)
                .map_or(", ", |at| std::mem::replace(&mut gaps[at], ", "));
            code = code + if index == 0 { "" } else { gap } + argument.clone();
        }
        let end = site.child("classBody").map_or(site.span().end, |body| body.span().start);
        code + &text[last.span().end..end] + (end..site.span().end)
    }

    /// Whether a change of the object has become a call that returns a changed copy.
    fn makes_a_copy(&self, term: &Term) -> bool {
        let api = self.pen.world.diff.new;
        let Some(new) =
            term.operation().filter(|it| it.has_receiver() && it.erased_result() == self.home)
        else {
            return false;
        };
        let results = &api.body(new).results;
        let is_copy = |result: &Term| {
            result.operation().is_some_and(|it| it.kind == Kind::Constructor || it.name == "clone")
        };
        self.old.result.is_void() && results.iter().any(is_copy)
    }
}
