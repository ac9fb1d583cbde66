//! Follows a name back to where the test gives it its value: a declaration, an assignment,
//! a helper's caller or a row of a table.

use mendel_java::syntax::Node;
use mendel_java::value::{TypeName, Value};

use super::rewrite::Rewriter;
use crate::proposal::Proposal;

impl<'a> Rewriter<'a> {
    /// Changes a variable where it is defined, or names another constant.
    pub fn named(self, name: Node<'a>, old: &Value, new: &Value) -> Vec<Proposal> {
        let Some(declaration) =
            self.scene.version.declaration(name).filter(|node| node.is("VARIABLE"))
        else {
            return self.sibling_constants(name, new);
        };
        if name.symbol().is_some_and(|symbol| symbol.kind == "ENUM_CONSTANT") {
            return Vec::new();
        }
        if self.feeds_code(declaration) {
            return Vec::new();
        }
        let mut found: Vec<Proposal> =
            self.filled(name, declaration, old, new).into_iter().collect();
        found.extend(self.row(declaration, old, new));
        for (rewriter, value) in self.definitions(name) {
            if rewriter.may_be(value, old) {
                found.extend(rewriter.rewrite(value, old, new));
            }
        }
        found
    }

    /// The expressions that may have given the variable `name` its value, likeliest first.
    pub fn definitions(self, name: Node<'a>) -> Vec<(Self, Node<'a>)> {
        let (Some(declaration), Some(next)) =
            (self.scene.version.declaration(name), self.hop(self.depth))
        else {
            return Vec::new();
        };
        let is_local = name.symbol().is_some_and(|symbol| symbol.is_local());
        let scope = self.uses_of(declaration).into_iter();
        let assigned = scope
            .filter(|node| node.role() == "variable")
            .filter_map(Node::parent)
            .filter(|a| a.is("ASSIGNMENT"));
        let mut values: Vec<Node> =
            assigned.filter_map(|assignment| assignment.child("expression")).collect();
        values.retain(|value| {
            self.scene.has_run(*value) && (!is_local || value.span().end <= name.span().start)
        });
        values.reverse();
        // An assignment on the way to the use overrides all that came before it.
        let dominates = |value: &Node| {
            value.statement().and_then(Node::parent).is_some_and(|block| block.holds(name))
        };
        let last = values.iter().position(dominates);
        values.truncate(last.map_or(values.len(), |last| last + 1));
        let mut found: Vec<(Self, Node)> = values.into_iter().map(|value| (next, value)).collect();
        if last.is_none() {
            found.extend(declaration.child("initializer").map(|value| (next, value)));
            found.extend(next.arguments_for(declaration));
        }
        found
    }

    /// What the caller on the failure's stack passed for a helper's parameter.
    fn arguments_for(self, parameter: Node<'a>) -> Vec<(Self, Node<'a>)> {
        let Some(method) = parameter.parent().filter(|method| method.is("METHOD")) else {
            return Vec::new();
        };
        let position = method.list("parameters").iter().position(|other| *other == parameter);
        let callers = self.scene.frames.iter().enumerate().skip(self.depth + 1);
        let calls = callers.map(|(depth, frame)| {
            (
                depth,
                frame
                    .calls()
                    .into_iter()
                    .filter(|call| call.same_symbol(method))
                    .collect::<Vec<_>>(),
            )
        });
        let Some((depth, calls)) = calls.into_iter().find(|(_, calls)| !calls.is_empty()) else {
            return Vec::new();
        };
        let argument = |call: Node<'a>| Some((self.hop(depth)?, *call.arguments().get(position?)?));
        calls.into_iter().filter_map(argument).collect()
    }

    /// The expressions that `node` gets its value from, through any number of variables.
    pub fn sources(self, node: Node<'a>) -> Vec<(Self, Node<'a>)> {
        let node = node.bare();
        let definitions = if node.is_variable() { self.definitions(node) } else { Vec::new() };
        if definitions.is_empty() {
            return vec![(self, node)];
        }
        definitions.into_iter().flat_map(|(rewriter, value)| rewriter.sources(value)).collect()
    }

    /// The node's value, if the source alone shows it.
    pub fn constant(self, node: Node<'a>) -> Option<Value> {
        let node = node.bare();
        let symbol = node.symbol().filter(|_| node.is_name());
        if let Some(value) = node.signed_literal().or_else(|| symbol?.constant.clone()) {
            return Some(value);
        }
        if let Some(symbol) = symbol.filter(|symbol| symbol.kind == "ENUM_CONSTANT") {
            return Some(Value::Enum {
                class: TypeName::public(&symbol.class),
                name: symbol.name.clone(),
            });
        }
        if let Some(class) = node.class_literal() {
            return Some(Value::Class { class: TypeName::public(class) });
        }
        let parts = node.concatenated_parts();
        if parts.len() > 1 {
            let texts: Option<Vec<Vec<u16>>> =
                parts.iter().map(|part| Some(self.constant(*part)?.to_text()?.0)).collect();
            return Some(Value::String { text: mendel_java::value::JavaString(texts?.concat()) });
        }
        match node.is_variable().then(|| self.definitions(node))?.as_slice() {
            [(rewriter, value)] if !self.is_updated(node) => rewriter.constant(*value),
            _ => None,
        }
    }

    /// Whether the variable is the target of `+=`, `++` or the like.
    pub fn is_updated(self, name: Node<'a>) -> bool {
        let uses =
            self.scene.version.declaration(name).map(|declaration| self.uses_of(declaration));
        uses.into_iter().flatten().any(|node| {
            let kind = node.parent().map_or("", Node::kind);
            (kind.ends_with("_ASSIGNMENT") && node.role() == "variable")
                || kind.ends_with("CREMENT")
        })
    }
}
