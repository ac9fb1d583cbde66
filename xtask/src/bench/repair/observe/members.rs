//! The members of the test tree that one test uses: its method, its class's hooks, and the
//! helpers, fields and fixtures that those name.

use std::collections::{BTreeMap, HashMap, HashSet};

use mendel_java::assertions::Table;
use mendel_java::lexer;
use mendel_java::syntax::{Node, Unit};
use mendel_jvm::TestId;

use super::assertions::{assertions_in, computed_parts};

/// By `pkg.Class#name`. The overloads that a test uses share an entry.
pub type Members = BTreeMap<String, Member>;

#[derive(Clone, Debug, Default)]
pub struct Member {
    pub text: String,
    /// The main classes that its names stand for, which imports decide and tokens do not show.
    pub main_classes: Vec<String>,
    /// For each assertion in order, how many calls and variables its expectation is made of.
    pub assertions: Vec<usize>,
}

impl Member {
    pub fn has_tokens_of(&self, other: &Member) -> bool {
        lexer::code(&self.text) == lexer::code(&other.text)
            && self.main_classes == other.main_classes
    }
}

/// The named classes of the test tree, by binary name.
pub struct Index<'a>(HashMap<&'a str, Node<'a>>);

impl<'a> Index<'a> {
    pub fn new(units: &'a [Unit]) -> Self {
        let nodes = units.iter().flat_map(Unit::nodes);
        let classes = nodes.filter(|node| node.is_class() && node.member() == Some(*node));
        Self(classes.filter_map(|class| Some((class.symbol()?.class.as_str(), class))).collect())
    }

    /// `None` if the class neither declares nor inherits a test of that name.
    pub fn members_of(
        &self,
        test: &TestId,
        table: &Table,
        main: &HashSet<String>,
    ) -> Option<Members> {
        let mut used = self.used_by(test)?;
        used.sort_by_key(|member| member.span().start);
        let mut members = Members::new();
        for node in &used {
            let class = node.enclosing_class().and_then(Node::symbol).map_or("", |s| &s.class);
            let member = members.entry(format!("{class}#{}", node.name())).or_default();
            let parts = parts_of(*node);
            member.text.extend(parts.iter().map(|part| format!("{}\n", part.text())));
            let symbols = parts.iter().flat_map(|part| part.descendants()).filter_map(Node::symbol);
            member.main_classes.extend(symbols.filter_map(|s| main.get(&s.class)).cloned());
            let assertions = parts.iter().flat_map(|part| assertions_in(*part, table));
            member
                .assertions
                .extend(assertions.map(|found| computed_parts(found, table, &used, main)));
        }
        Some(members)
    }

    fn used_by(&self, test: &TestId) -> Option<Vec<Node<'a>>> {
        let own = self.with_inherited(&test.class);
        let mut pending: Vec<Node> = own.into_iter().filter(|m| m.name() == test.method).collect();
        pending.iter().find(|member| member.is_test_method())?;
        let outer = test.class.match_indices('$').map(|(at, _)| &test.class[..at]);
        let around = outer.chain([test.class.as_str()]).flat_map(|name| self.with_inherited(name));
        pending.extend(around.filter(|member| is_hook(*member)));

        let mut used = Vec::new();
        while let Some(member) = pending.pop() {
            if !used.contains(&member) {
                used.push(member);
                let nodes = parts_of(member).into_iter().flat_map(Node::descendants);
                pending.extend(nodes.flat_map(|node| self.named_by(node, test)));
            }
        }
        Some(used)
    }

    fn named_by(&self, node: Node<'a>, test: &TestId) -> Vec<Node<'a>> {
        // An annotation names a source of arguments in a string.
        if let Some(text) = node.literal().and_then(|value| value.as_string())
            && node.enclosing("ANNOTATION").is_some()
        {
            let text = text.to_string();
            let (class, name) = text.split_once('#').unwrap_or((&test.class, &text));
            let members = self.with_inherited(class).into_iter();
            return members.filter(|m| m.name() == name && m.is("METHOD")).collect();
        }
        let created = node.symbol().filter(|_| node.is("NEW_CLASS")).map(|s| s.class.as_str());
        if let Some(class) = created.or(node.class_literal()) {
            return self.instance_parts(class);
        }
        let Some(symbol) = node.symbol().filter(|s| !s.is_local() && !s.is_class()) else {
            return Vec::new();
        };
        let mut members = self.with_inherited(&symbol.class);
        members.retain(|member| member.same_symbol(node));
        // The test's class may override a method that it inherits the call of.
        let overrides = |member: &Node| {
            member.name() == symbol.name
                && member.symbol().is_some_and(|own| own.overrides.contains(&symbol.class))
        };
        members.extend(self.with_inherited(&test.class).into_iter().filter(overrides));
        members
    }

    /// Main code may call or reflect on any part of a fixture that it is handed.
    fn instance_parts(&self, class: &str) -> Vec<Node<'a>> {
        let mut members = self.with_inherited(class);
        if members.iter().any(|member| member.is_test_method()) {
            return Vec::new();
        }
        members.retain(|m| !m.is_class() && !m.symbol().is_some_and(|s| s.has_modifier("static")));
        members.extend(self.0.get(class));
        members
    }

    fn with_inherited(&self, class: &str) -> Vec<Node<'a>> {
        let Some(class) = self.0.get(class) else { return Vec::new() };
        let supertypes = class.symbol().into_iter().flat_map(|symbol| &symbol.supertypes);
        let classes = supertypes.filter_map(|name| self.0.get(name.as_str())).chain([class]);
        classes.flat_map(|class| class.list("members")).collect()
    }
}

/// A class stands for its header, since its members have entries of their own.
fn parts_of(member: Node) -> Vec<Node> {
    match member.is_class() {
        true => member.children().filter(|child| child.role() != "members").collect(),
        false => vec![member],
    }
}

/// Whether the JVM or JUnit runs it around every test of its class.
fn is_hook(member: Node) -> bool {
    let is_plain = |a: &Node| matches!(a.name(), "Override" | "SuppressWarnings" | "Deprecated");
    let is_marked = !member.annotations().iter().all(is_plain);
    let is_named = matches!(member.name(), "setUp" | "tearDown" | "<init>");
    !member.is_class() && !member.is_test_method() && (is_marked || is_named || member.is("BLOCK"))
}

#[cfg(test)]
mod tests;
