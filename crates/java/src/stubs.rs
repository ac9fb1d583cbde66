//! Cuts code that does not compile out of a file, member by member, so that the rest can run.
//! What is cut leaves a stub that reports its number when it is reached. Lines keep their numbers.

use std::ops::Range;

use crate::edit::Edit;
use crate::syntax::{Node, Unit};

/// One piece of a file that has to go.
#[derive(Debug)]
pub struct Cut<'a> {
    /// The member, class or import that holds the error.
    pub holder: Node<'a>,
    /// The part of it that is cut: its body if that is enough.
    pub part: Node<'a>,
}

impl<'a> Cut<'a> {
    /// The least that must go for an error at `position`; `None` if that is the whole file.
    pub fn around(unit: &'a Unit, position: usize) -> Option<Self> {
        let node = unit.node_at(position)?;
        let holder = node.enclosing("IMPORT").or_else(|| node.member())?;
        let body = if holder.is("BLOCK") { Some(holder) } else { holder.child("body") };
        // A constructor's stub would lack its `super(...)`; the error then falls on the stub.
        let body = body.filter(|body| body.holds(node) && !body.text().contains(STUB));
        let is_constant = holder.symbol().is_some_and(|symbol| symbol.kind == "ENUM_CONSTANT");
        let holder = if is_constant { holder.parent()? } else { holder };
        Some(Self { holder, part: body.unwrap_or(holder) })
    }

    /// Whether the declaration goes too, so that code which names it stops compiling in turn.
    pub fn removes_declaration(&self) -> bool {
        !self.part.is("BLOCK")
    }

    pub fn edit(&self, number: u32) -> Edit {
        let raise = format!("throw {STUB}({number});");
        let is_static = self.holder.symbol().is_some_and(|symbol| symbol.has_modifier("static"));
        let stub = if self.holder.is("BLOCK") {
            let modifier = if self.holder.text().starts_with("static") { "static " } else { "" };
            format!("{modifier}{{ if (true) {raise} }}")
        } else if self.part.is("BLOCK") {
            format!("{{ {raise} }}")
        } else if self.is_reached_unseen() {
            format!(
                "{}{{ if (true) {raise} }}",
                if is_static && self.is_top_level_member() { "static " } else { "" }
            )
        } else {
            String::new()
        };
        let span = self.span();
        let line_breaks: String = self.part.unit.text[span.clone()].matches(['\r', '\n']).collect();
        Edit::replace(span, stub + &line_breaks)
    }

    /// Fields that are declared together share their type, and so their fate.
    pub fn span(&self) -> Range<usize> {
        let mut span = self.part.span();
        let siblings = self
            .part
            .parent()
            .filter(|_| self.part.is("VARIABLE"))
            .into_iter()
            .flat_map(Node::children);
        for sibling in siblings.filter(|sibling| sibling.span().start == self.part.span().start) {
            span.end = span.end.max(sibling.span().end);
        }
        span
    }

    /// Whether a framework or reflection may use the member, so that javac will not miss it.
    /// Its class then stops working as a whole.
    fn is_reached_unseen(&self) -> bool {
        let member = self.holder;
        let Some(class) = member.parent().filter(|class| class.is("CLASS")) else { return false };
        let is_test_class = class.children().any(Node::is_test_method);
        let is_marked = member
            .annotations()
            .iter()
            .any(|a| !matches!(a.name(), "SuppressWarnings" | "Deprecated"));
        let is_hook = matches!(member.name(), "setUp" | "tearDown" | "suite");
        !member.is_class()
            && !member.is_test_method()
            && (is_marked || is_hook || (member.is("VARIABLE") && !is_test_class))
    }

    fn is_top_level_member(&self) -> bool {
        self.holder.parent().is_some_and(|class| class.role() == "typeDecls")
    }
}

const STUB: &str = "mendel.probe.Probe.stub";
