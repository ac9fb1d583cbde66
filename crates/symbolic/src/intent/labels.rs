//! Numbers that stand for values and operators, and mean the same in every run of any build.
//! No label holds the name of a test or of its class.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use crate::Program;
use crate::expr::{Const, Expr, InputId, Node, Op};
use crate::memory::{Concrete, Description};
use crate::run::{Origin, Run};

pub type Label = u64;

pub fn label(of: impl Hash) -> Label {
    // Labels are sampled and bucketed by their bits, which a product alone does not mix.
    let hash = FxBuildHasher.hash_one(of);
    let hash = (hash ^ (hash >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    hash ^ (hash >> 29)
}

#[derive(Clone, Copy)]
pub struct Labels<'a> {
    pub program: &'a Program,
    pub run: &'a Run,
}

impl Labels<'_> {
    /// Of the node itself, whatever its arguments.
    pub fn node(self, expr: Expr, parent: Option<Expr>) -> Label {
        let exprs = &self.run.exprs;
        let is_type_test = |it| matches!(exprs.node(it), Node::Apply(Op::InstanceOf, _));
        match exprs.node(expr) {
            Node::Const(Const::Str(class)) if parent.is_some_and(is_type_test) => {
                self.class(&class.to_string())
            }
            Node::Const(value) => self.constant(value),
            Node::Input(id) => self.input(*id),
            Node::Apply(op, _) => label(("operator", op)),
            // An inherited method's owner is the test's class.
            Node::Opaque { call, .. } => label(("call", &call.name)),
        }
    }

    /// An input goes by its value, since its number and place change with any edit.
    pub fn input(self, id: InputId) -> Label {
        label(("input", self.constant(&self.run.exprs.input(id).value)))
    }

    pub fn value(self, value: Concrete) -> Label {
        let heap = &self.run.heap;
        match value.as_object().map(|id| heap.description(id)) {
            Some(Description::Enum { name, .. }) => label(("enum", name)),
            Some(Description::Class(class)) => label(("class", self.class(&class.name))),
            Some(Description::Array { length }) => label((self.identity(value), length)),
            Some(Description::Field { name, .. }) => label(("field", name)),
            _ => heap.value(value).map_or_else(|| self.identity(value), label),
        }
    }

    fn identity(self, reference: Concrete) -> Label {
        self.constant(&self.run.heap.identity(reference).unwrap_or(Const::NULL))
    }

    /// Without its package and outer classes, so that a moved class keeps its label.
    pub fn class(self, binary: &str) -> Label {
        let element = binary.split_once("[L").map(|(_, rest)| rest.trim_end_matches(';'));
        let binary = element.unwrap_or(binary);
        let binary = binary.split_once("$$Lambda").map_or(binary, |_| "$");
        let may_be_a_test =
            self.program.origin(binary) == Some(Origin::Test) && !binary.contains('$');
        let simple = binary.rsplit(['.', '$']).next().filter(|_| !may_be_a_test);
        label(("type", simple.unwrap_or_default().trim_matches(|it: char| it.is_ascii_digit())))
    }

    fn constant(self, value: &Const) -> Label {
        match value {
            Const::Ref(Some(object)) => self.class(&object.class),
            value => label(value),
        }
    }
}
