//! Gives a test class a field, for the object that its calls share.

use mendel_java::layout::new_line_like;
use mendel_java::lexer;
use mendel_java::rewrite::Code;
use mendel_java::sequence::Term;
use mendel_java::source::line_ending_at;
use mendel_java::syntax::{Node, Unit};
use mendel_java::types::Type;
use mendel_java::writer::Position;

use super::draft::Pen;
use super::inputs::{capitalized, variable_name};

impl<'a> Pen<'a> {
    /// The first site in a class writes the field for them all.
    pub fn keep(&self, site: Node<'a>, value: &Term) -> Option<()> {
        let class = site.ancestors().filter(|it| it.is_class()).last()?;
        let inside = || self.sites.iter().copied().filter(|it| class.holds(*it));
        inside().next().filter(|first| *first == site)?;
        let is_static = |it: Node| {
            it.role() == "members"
                && (it.symbol().is_some_and(|it| it.has_modifier("static"))
                    || it.text().starts_with("static"))
        };
        let modifier =
            if inside().flat_map(Node::ancestors).any(is_static) { "static " } else { "" };
        let (writer, of) = (self.writer(site), value.type_in(self.world.diff.new));
        let (kind, name) = (writer.type_name(&of), shared_name(site.unit, &of));
        let field = Code::from(format!("private {modifier}final {kind} {name} = "))
            + writer.term(value, Position::Value, &|_, _, _| None)?
            + ";";
        self.put_first(class, field)
    }

    /// Makes `member` the first of the class.
    pub fn put_first(&self, class: Node<'a>, member: Code) -> Option<()> {
        let text = &class.unit.text;
        let header = class.children().filter(|it| it.role() != "members");
        let start = header.map(|it| it.span().end).max().unwrap_or(class.span().start);
        let at = start + text[start..].find('{')? + 1;
        let Some(first) = class.child("members") else {
            return self.rewrite(class.unit, at..at, Code::from(" ") + member + " ");
        };
        let line = new_line_like(text, first.span().start);
        let is_spaced = text[at..].lines().nth(1).is_some_and(|it| it.trim().is_empty());
        let gap = if first.is("VARIABLE") || is_spaced { "" } else { line_ending_at(text, at) };
        self.rewrite(class.unit, at..at, Code::from(line) + member + gap)
    }
}

pub(super) fn shared_name(unit: &Unit, of: &Type) -> String {
    let name = variable_name("", of);
    match lexer::code(&unit.text).contains(&name.as_str()) {
        true => format!("shared{}", capitalized(&name)),
        false => name,
    }
}
