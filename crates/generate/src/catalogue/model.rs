//! The catalogue as plain data.

use std::ops::Index;
use std::sync::Arc;

use mendel_bytecode::MemberRef;
use mendel_java::sequence::Operation;
use mendel_java::types::Type;

use super::helpers::Helper;
use crate::number::Scalar;
use crate::sequence::Sequence;

/// What a test costs more if its last call goes to the class under test only through another.
const INDIRECT: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CallId(pub u16);

#[derive(Debug, Default)]
pub struct Catalogue {
    pub types: Vec<TypeInfo>,
    pub calls: Vec<Call>,
    /// The calls that the class under test offers.
    pub offered: Vec<CallId>,
    pub helpers: Vec<Helper>,
    /// The seeds and factories of the help class.
    pub help: Vec<CallId>,
    /// Those, and the calls that a rule favours.
    pub favoured: Vec<CallId>,
    /// What a rule has kept out.
    pub forbidden: Vec<MemberRef>,
    /// Whether a variable of one type can stand for another, row by row.
    pub(super) fits: Vec<bool>,
}

#[derive(Debug)]
pub struct TypeInfo {
    pub of: Type,
    pub shape: Shape,
    /// Calls that give one: the natural ones, and then the detours. Within both, those with the
    /// fewest operands that are objects come first.
    pub makers: Vec<CallId>,
    pub natural_makers: usize,
    /// Calls that give one, and that the help recommends.
    pub factories: Vec<CallId>,
    /// Calls on one, which may change it or lead to other objects.
    pub methods: Vec<CallId>,
    /// Calls on one that take nothing, and give something that can be asserted.
    pub observers: Vec<CallId>,
    /// Calls on one that give an object inside it. They take nothing, or an index.
    pub parts: Vec<CallId>,
}

/// How a value of a type is written, other than by a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Void,
    /// A primitive type or its box.
    Scalar(Scalar),
    Text,
    /// With the classes whose literals fit.
    Class(Vec<TypeId>),
    Array(TypeId),
    /// A type such as `Object` or `Number`, with the simpler types that fit it.
    Any(Vec<TypeId>),
    Lambda {
        parameters: Vec<TypeId>,
        result: TypeId,
    },
    Object,
}

#[derive(Debug)]
pub struct Call {
    pub operation: Arc<Operation>,
    /// The receiver first, if there is one.
    pub operands: Vec<TypeId>,
    pub result: TypeId,
    /// Whether its arguments must have exactly their types for javac to choose it.
    pub is_overloaded: bool,
    /// Whether the class under test offers it.
    pub is_offered: bool,
    /// Whether a public class keeps it from its users.
    pub is_internal: bool,
    /// How much it would puzzle the reader of a test, in the units of a sequence's size.
    pub oddness: usize,
}

impl Catalogue {
    /// Whether the call looks like one that changes its receiver and returns it.
    pub fn is_fluent(&self, call: CallId) -> bool {
        let Call { operation, operands, result, .. } = &self[call];
        let is_void = |it: &CallId| self[self[*it].result].shape == Shape::Void;
        let is_mutable = self[*result].methods.iter().any(is_void)
            || self[*result].of.name().ends_with("Builder");
        let derives = ["get", "with", "copy", "clone", "sub", "to"]
            .iter()
            .any(|it| operation.name.starts_with(it));
        operation.has_receiver() && operands[0] == *result && is_mutable && !derives
    }

    /// Whether a test can call anything that leads into the class under test.
    pub fn has_entrances(&self) -> bool {
        !(self.offered.is_empty() && self.help.is_empty())
    }

    /// One call of each seed and factory that takes nothing.
    pub fn runnable_help(&self) -> impl Iterator<Item = Sequence> {
        self.help.iter().filter(|&&call| self[call].operands.is_empty()).map(|&call| {
            let mut sequence = Sequence::default();
            sequence.push_call(call, Vec::new(), self);
            sequence
        })
    }

    pub fn is_helper(&self, class: &str) -> bool {
        self.helpers.iter().any(|it| it.name == class)
    }

    /// How hard the first `count` statements are to read.
    pub fn cost(&self, sequence: &Sequence, count: usize) -> usize {
        let calls = sequence.statements.iter().take(count).filter_map(|it| it.expr.call());
        let is_indirect = calls.clone().next_back().is_some_and(|last| !self[last].is_offered);
        sequence.size_of_first(count)
            + calls.map(|call| self[call].oddness).sum::<usize>()
            + INDIRECT * usize::from(is_indirect)
    }

    pub fn fits(&self, from: TypeId, to: TypeId) -> bool {
        self.fits[usize::from(from.0) * self.types.len() + usize::from(to.0)]
    }
}

pub(super) fn member_of(Operation { owner, name, descriptor, .. }: &Operation) -> MemberRef {
    MemberRef { owner: owner.clone(), name: name.clone(), descriptor: descriptor.clone() }
}

impl Call {
    pub fn member(&self) -> MemberRef {
        member_of(&self.operation)
    }

    pub fn is_of_jdk(&self) -> bool {
        super::jdk::is_of_jdk(&self.operation.owner)
    }
}

impl TypeInfo {
    pub fn lambda_result(&self) -> Option<&[TypeId]> {
        let Shape::Lambda { result, .. } = &self.shape else { return None };
        Some(std::slice::from_ref(result))
    }
}

impl Index<TypeId> for Catalogue {
    type Output = TypeInfo;

    fn index(&self, id: TypeId) -> &TypeInfo {
        &self.types[usize::from(id.0)]
    }
}

impl Index<CallId> for Catalogue {
    type Output = Call;

    fn index(&self, id: CallId) -> &Call {
        &self.calls[usize::from(id.0)]
    }
}
