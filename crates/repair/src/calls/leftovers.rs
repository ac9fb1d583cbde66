//! The variables that rewrites leave without a use, and the lines that go with each.

use std::ops::Range;

use mendel_java::layout::whole_lines;
use mendel_java::names::package_of;
use mendel_java::syntax::Node;

use super::flow::{is_local, is_simple};
use super::world::World;

impl<'a> World<'a> {
    /// The lines of the field that the site declares or sets up, if the field's class is gone and
    /// it is handed to nothing. The tests that do not name the field can then do without it.
    pub fn abandoned_lines(&self, site: Node<'a>) -> Option<Vec<Range<usize>>> {
        let is_gone = |it: Node| self.diff.is_class_removed(self.type_of(it).name());
        let field = self.variable_served_by(site).filter(|it| {
            it.role() == "members"
                && std::ptr::eq(it.unit, site.unit)
                && (is_gone(*it)
                    || matches!(self.definitions(*it)[..], [made] if made.is("NEW_CLASS") && is_gone(made)))
        })?;
        let is_handed_on = self.uses_of(field).iter().any(|it| it.role() == "arguments");
        self.lines_defining(field).filter(|_| !is_handed_on)
    }

    /// The lines that only declare the variable and set it up. `None` if they do anything else.
    pub fn lines_defining(&self, variable: Node<'a>) -> Option<Vec<Range<usize>>> {
        // Code that names a class which is gone cannot stay, whatever it does.
        let is_gone = self.diff.is_class_removed(self.type_of(variable).name());
        let is_own = is_local(variable)
            || (variable.symbol()?.has_modifier("private") && variable.annotations().is_empty());
        let names = variable.unit.nodes().filter(|it| it.is_variable());
        let uses = names.filter(|it| it.same_symbol(variable));
        let mut statements = Vec::from_iter(uses.filter_map(|it| self.setting_up(it)));
        statements.dedup();
        let is_harmless = |it: &Node| is_idle(*it) && stays_inside(*it);
        let is_needless = is_own && is_idle(variable) && statements.iter().all(is_harmless);
        if !is_gone && !is_needless {
            return None;
        }
        statements.push(variable);
        let lines = |statement: Node| {
            let span = whole_lines(&variable.unit.text, statement.span());
            (statement.text().ends_with(';') && span != statement.span()).then_some(span)
        };
        statements.into_iter().map(lines).collect()
    }
}

/// Whether the statement assigns or fills a collection, unlike `folder.mkdirs()`.
fn stays_inside(statement: Node) -> bool {
    statement.child("expression").is_some_and(|it| {
        it.is("ASSIGNMENT") || it.symbol().is_some_and(|it| package_of(&it.class) == "java.util")
    })
}

fn is_idle(statement: Node) -> bool {
    statement.descendants().filter(|it| it.is("METHOD_INVOCATION")).all(|call| {
        is_simple(call)
            || call
                .symbol()
                .is_some_and(|it| it.class.starts_with("java.") || it.has_modifier("static"))
    })
}
