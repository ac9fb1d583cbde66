//! A subclass in the tests calls the constructor that took the place of the one without parameters.

use mendel_java::layout::new_line_like;
use mendel_java::rewrite::Code;
use mendel_java::sequence::{Kind, Term};

use super::inputs::Use;

impl Use<'_, '_> {
    pub fn call_super(&self, term: &Term) -> Option<()> {
        let site = self.site;
        term.operation().filter(|it| it.kind == Kind::Constructor && it.owner == self.home)?;
        let call = Code::from("super(") + Code::joined(self.arguments(term)?, ", ") + ");";
        if !site.is("BLOCK") {
            let class = site.parent()?;
            let is_public = class.symbol()?.has_modifier("public");
            let head = format!("{}{}() {{ ", if is_public { "public " } else { "" }, class.name());
            return self.pen.put_first(class, Code::from(head) + call + " }");
        }
        let at = site.span().start + 1;
        let first = site.child("statements").filter(|it| it.line() > site.line());
        let lead = first.map_or(" ".into(), |it| new_line_like(&site.unit.text, it.span().start));
        let end = if site.text() == "{}" { " " } else { "" };
        self.pen.rewrite(site.unit, at..at, Code::from(lead) + call + end)
    }
}
