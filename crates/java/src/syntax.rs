//! Walking a typed tree beside the text that it came from.

use std::fmt;
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::sync::Arc;

use crate::imports::Header;
use crate::tree::{NodeData, Symbol, Tree};
use crate::value::Value;

/// One source file with its tree.
pub struct Unit {
    /// Relative to the project's root.
    pub path: PathBuf,
    pub text: Arc<str>,
    pub header: Header,
    tree: Tree,
    line_starts: Vec<usize>,
}

impl Unit {
    /// `None` if the tree does not fit the text, as after some syntax errors.
    pub fn new(path: PathBuf, text: Arc<str>, tree: Tree) -> Option<Self> {
        if tree.nodes.is_empty()
            || tree.nodes.iter().any(|node| text.get(node.span.clone()).is_none())
        {
            return None;
        }
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        Some(Self { path, header: Header::read(&text), text, tree, line_starts })
    }

    /// Every node, parents before their children.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> {
        (0..self.tree.nodes.len()).map(|id| Node { unit: self, id })
    }

    /// The number, from 1, of the line that holds `offset`.
    pub fn line_of(&self, offset: usize) -> u32 {
        u32::try_from(self.line_starts.partition_point(|&start| start <= offset))
            .unwrap_or(u32::MAX)
    }

    /// The smallest node whose text holds `offset`.
    pub fn node_at(&self, offset: usize) -> Option<Node<'_>> {
        self.nodes()
            .rev()
            .filter(|node| node.span().contains(&offset))
            .min_by_key(|node| node.span().len())
    }

    /// The innermost statements and field declarations that have code on `line`.
    pub fn statements_on(&self, line: u32) -> Vec<Node<'_>> {
        let is_on_line = |node: &Node| node.is_statement() && node.lines().contains(&line);
        // A statement also owns its first line when it holds others, as with a lambda's body.
        let owns_line = |node: &Node| {
            node.line() == line || !node.descendants().skip(1).any(|inner| is_on_line(&inner))
        };
        self.nodes().filter(|node| is_on_line(node) && owns_line(node)).collect()
    }
}

/// A place in a unit's tree.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub unit: &'a Unit,
    id: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.unit, other.unit)
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} `{}`", self.kind(), self.text())
    }
}

impl<'a> Node<'a> {
    fn data(self) -> &'a NodeData {
        &self.unit.tree.nodes[self.id]
    }

    fn at(self, id: usize) -> Self {
        Self { unit: self.unit, id }
    }

    pub fn kind(self) -> &'a str {
        &self.data().kind
    }

    pub fn is(self, kind: &str) -> bool {
        self.kind() == kind
    }

    pub fn role(self) -> &'a str {
        &self.data().role
    }

    pub fn span(self) -> Range<usize> {
        self.data().span.clone()
    }

    pub fn text(self) -> &'a str {
        &self.unit.text[self.span()]
    }

    pub fn line(self) -> u32 {
        self.unit.line_of(self.span().start)
    }

    pub fn lines(self) -> RangeInclusive<u32> {
        self.line()..=self.unit.line_of(self.span().end)
    }

    /// Its own name or, for a call or an annotation, the name of what it uses.
    pub fn name(self) -> &'a str {
        let named = self.child("methodSelect").or_else(|| self.child("annotationType"));
        named.unwrap_or(self).data().name.as_deref().unwrap_or_default()
    }

    /// Where the last name of a call, identifier, member select or member reference stands.
    pub fn name_span(self) -> Range<usize> {
        let end = self.child("methodSelect").unwrap_or(self).span().end;
        end.saturating_sub(self.name().len())..end
    }

    pub fn type_name(self) -> &'a str {
        self.data().type_name.as_deref().unwrap_or_default()
    }

    pub fn symbol(self) -> Option<&'a Symbol> {
        self.unit.tree.symbols.get(self.data().symbol?)
    }

    pub fn literal(self) -> Option<&'a Value> {
        self.data().literal.as_ref()
    }

    pub fn parent(self) -> Option<Self> {
        self.data().parent.map(|id| self.at(id))
    }

    /// This node and those around it, innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.data().children.iter().map(move |&id| self.at(id))
    }

    pub fn child(self, role: &str) -> Option<Self> {
        self.children().find(|child| child.role() == role)
    }

    pub fn list(self, role: &str) -> Vec<Self> {
        self.children().filter(|child| child.role() == role).collect()
    }

    /// This node and those inside it, parents first.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.children().rev());
            Some(node)
        })
    }

    pub fn holds(self, other: Self) -> bool {
        other.ancestors().any(|ancestor| ancestor == self)
    }

    pub fn enclosing(self, kind: &str) -> Option<Self> {
        self.ancestors().find(|node| node.is(kind))
    }

    /// Whether both declare or refer to one class, member or variable, even in different files.
    pub fn same_symbol(self, other: Self) -> bool {
        match (self.symbol(), other.symbol()) {
            (Some(a), Some(b)) if a.is_local() => std::ptr::eq(a, b),
            (Some(a), Some(b)) => {
                (&a.name, &a.class, &a.kind, &a.parameters)
                    == (&b.name, &b.class, &b.kind, &b.parameters)
            }
            _ => false,
        }
    }
}

impl Symbol {
    pub fn is_class(&self) -> bool {
        matches!(self.kind.as_str(), "CLASS" | "INTERFACE" | "ENUM" | "RECORD" | "ANNOTATION_TYPE")
    }

    pub fn is_local(&self) -> bool {
        self.kind.ends_with("_VARIABLE") || self.kind.ends_with("PARAMETER")
    }

    pub fn is_variable(&self) -> bool {
        self.kind == "FIELD" || (self.is_local() && self.kind != "TYPE_PARAMETER")
    }

    pub fn has_modifier(&self, modifier: &str) -> bool {
        self.modifiers.iter().any(|known| known == modifier)
    }
}
