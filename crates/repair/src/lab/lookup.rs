//! Finding trees and declarations in a version of the tests. A tree is fetched when first needed.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use mendel_bytecode::digest;
use mendel_java::source::{SourceText, line_number};
use mendel_java::syntax::{Node, Unit};
use mendel_java::writer::{Style, Writer};
use mendel_jvm::TestId;

use super::version::Version;
use crate::result::Place;

impl<'a> Version<'a> {
    pub fn unit(&self, path: &Path) -> Option<&Unit> {
        let (layer, file) =
            self.layers().find_map(|layer| Some((layer, layer.files.get(path)?)))?;
        file.unit.get_or_init(|| layer.fetch_unit(path, &file.text)).as_deref()
    }

    fn fetch_unit(&self, path: &Path, text: &Arc<str>) -> Option<Rc<Unit>> {
        let key = digest::of((&self.root().folder, &self.patch, text));
        if let Some((_, unit)) = self.lab.latest_trees.borrow().get(path).filter(|it| it.0 == key) {
            return Some(Rc::clone(unit));
        }
        let parsed = self.parse(&BTreeMap::from([(path.to_path_buf(), Arc::clone(text))]));
        // A compiler that is really gone fails the next compile too, where that is reported.
        let mut parsed = parsed.inspect_err(|error| tracing::debug!(%error, "no tree")).ok()?;
        let unit = Rc::new(parsed.remove(path)?);
        self.lab.latest_trees.borrow_mut().insert(path.into(), (key, Rc::clone(&unit)));
        Some(unit)
    }

    pub fn unit_of(&self, binary: &str) -> Option<&Unit> {
        self.unit(self.file_of(binary)?)
    }

    /// Where the test sources declare the variable, method or constructor that `node` refers to.
    pub fn declaration<'s>(&'s self, node: Node<'s>) -> Option<Node<'s>> {
        let symbol = node.symbol()?;
        let declares = |other: &Node| {
            (other.is("VARIABLE") || other.is("METHOD"))
                && other.name() == symbol.name
                && other.same_symbol(node)
        };
        if symbol.is_local() {
            return node.member()?.descendants().find(declares);
        }
        self.unit_of(&symbol.class)?.nodes().find(declares)
    }

    /// Whether the node names a local that is assigned to, which a lambda therefore cannot use.
    pub fn is_reassigned(&self, node: Node) -> bool {
        let is_target =
            |other: &Node| other.role() == "variable" && other.is_name() && other.same_symbol(node);
        let is_local = node.is_name() && node.symbol().is_some_and(|symbol| symbol.is_local());
        is_local
            && node.member().into_iter().flat_map(Node::descendants).any(|other| is_target(&other))
    }

    pub fn test_method(&self, test: &TestId) -> Option<Node<'_>> {
        self.lineage(&test.class).into_iter().find_map(|class| {
            let is_namesake = |node: &Node| {
                node.is("METHOD")
                    && node.name() == test.method
                    && node.symbol().is_some_and(|s| s.class == class)
            };
            // A helper may overload the test's name.
            self.unit_of(class)?
                .nodes()
                .filter(is_namesake)
                .min_by_key(|method| !method.is_test_method())
        })
    }

    pub fn writer<'s>(&'s self, unit: &'s Unit) -> Writer<'s> {
        let charset =
            self.lab.sources.borrow().get(&unit.path).map(SourceText::charset).unwrap_or_default();
        Writer::new(unit, Style { table: self.lab.table(), release: self.lab.release(), charset })
    }

    /// A resource's text in this version.
    pub fn resource_text(&self, path: &Path, original: &SourceText) -> String {
        self.patch
            .file(path)
            .map_or_else(|| original.text().into(), |edits| edits.apply(original.text()))
    }

    /// The span of the user's text that `span` of this version's came from.
    pub fn original_span(&self, path: &Path, span: &Range<usize>) -> Range<usize> {
        self.patch.file(path).map_or(span.clone(), |edits| edits.original_span(span))
    }

    /// The place in the user's text of a line of this version's.
    pub fn place(&self, path: &Path, line: u32) -> Place {
        let file = self.layers().find_map(|layer| layer.files.get(path));
        let start = file.map_or(0, |file| {
            file.text
                .split_inclusive('\n')
                .take((line as usize).saturating_sub(1))
                .map(str::len)
                .sum()
        });
        let offset = self.original_span(path, &(start..start)).start;
        let line = self
            .lab
            .sources
            .borrow()
            .get(path)
            .map_or(line, |source| line_number(source.text(), offset));
        Place { file: path.into(), line }
    }

    /// The member that holds a span of the user's text.
    pub fn member_at(&self, path: &Path, span: &Range<usize>) -> Option<Node<'_>> {
        let members = self
            .unit(path)?
            .nodes()
            .filter(|node| node.role() == "members" && node.member() == Some(*node));
        let holds_span = |member: &Node| {
            let original = self.original_span(path, &member.span());
            original.start <= span.start && span.end <= original.end
        };
        members.filter(holds_span).last()
    }

    /// Whether a span of the user's text lies in a field that other files can see.
    pub(super) fn is_in_shared_field(&self, path: &Path, span: &Range<usize>) -> bool {
        let field = self.member_at(path, span).filter(|member| member.is("VARIABLE"));
        field.and_then(Node::symbol).is_some_and(|symbol| !symbol.has_modifier("private"))
    }
}
