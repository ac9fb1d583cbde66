//! What every step of adapting calls may look at.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use mendel_java::api::ApiDiff;
use mendel_java::sequence::Operation;
use mendel_java::syntax::{Node, Unit};
use mendel_java::types::Type;
use mendel_java::writer::Writer;

use crate::lab::{Fault, Version};

pub struct World<'a> {
    pub diff: ApiDiff<'a>,
    /// The tests on the new code, without what does not compile.
    pub broken: &'a Version<'a>,
    /// The files that may need an edit, typed against the old code, where their names resolve.
    pub units: &'a BTreeMap<PathBuf, Unit>,
    classes: BTreeMap<&'a str, Node<'a>>,
}

impl<'a> World<'a> {
    pub fn new(
        diff: ApiDiff<'a>,
        broken: &'a Version<'a>,
        units: &'a BTreeMap<PathBuf, Unit>,
    ) -> Self {
        let declared = units.values().flat_map(Unit::nodes).filter(|node| node.is_class());
        let classes =
            declared.filter_map(|node| Some((node.symbol()?.class.as_str(), node))).collect();
        Self { diff, broken, units, classes }
    }

    /// The declaration of one of the tests' classes.
    pub fn class_node(&self, binary: &str) -> Option<Node<'a>> {
        self.classes.get(binary).copied()
    }

    pub fn writer(&self, unit: &'a Unit) -> Writer<'a> {
        self.broken.writer(unit).without_classes(|class| self.diff.is_class_removed(class))
    }

    pub fn release(&self) -> u32 {
        self.broken.lab.release()
    }

    /// The type that an expression or variable has once classes go by their new names.
    pub fn type_of(&self, node: Node) -> Type {
        self.diff.new_type(&node.static_type())
    }

    pub fn fits(&self, from: &Type, to: &Type) -> bool {
        self.diff.new.fits(from, to)
    }

    /// The old operation that a call or name refers to.
    pub fn operation(&self, node: Node) -> Option<Arc<Operation>> {
        self.diff.old.operation_of(node.symbol()?, false)
    }

    /// Whether the node is in code that does not compile.
    pub fn is_cut(&self, node: Node) -> bool {
        self.broken.stubs.iter().any(|stub| stub.holds(node))
    }

    /// The compile errors inside the node.
    pub fn faults_in(&self, node: Node<'a>) -> impl Iterator<Item = &'a Fault> {
        let stubs = self.broken.stubs.iter().filter(move |stub| stub.file == node.unit.path);
        stubs
            .flat_map(|stub| &stub.faults)
            .filter(move |fault| node.span().contains(&fault.position))
    }
}
