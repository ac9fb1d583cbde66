//! Moves operands from the stack into fresh locals and back,
//! so that a probe can read them and reach what lies beneath.

use crate::code::Op;
use crate::opcode::{ACONST_NULL, ALOAD, ASTORE, DUP, DUP2, ILOAD, ISTORE};

pub(super) const OBJECT: &str = "Ljava/lang/Object;";

/// A type as the runtime's overloads tell them apart: a primitive's descriptor, or [`OBJECT`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Kind(pub &'static str);

impl Kind {
    pub fn of(descriptor: &str) -> Self {
        let primitives = ["Z", "B", "C", "S", "I", "J", "F", "D"];
        Self(primitives.into_iter().find(|&each| each == descriptor).unwrap_or(OBJECT))
    }

    /// The kind that such a value has on the stack.
    pub fn computational(self) -> Self {
        if matches!(self.0, "Z" | "B" | "C" | "S") { Self("I") } else { self }
    }

    pub fn duplicate(self) -> Op {
        Op::Plain(if self.slots() == 2 { DUP2 } else { DUP })
    }

    fn slots(self) -> u16 {
        if matches!(self.0, "J" | "D") { 2 } else { 1 }
    }

    /// How far this kind's load and store opcodes are from those of `int`.
    fn opcode_offset(self) -> u8 {
        match self.0 {
            "J" => 1,
            "F" => 2,
            "D" => 3,
            OBJECT => ALOAD - ILOAD,
            _ => 0,
        }
    }
}

pub(super) fn slots(kinds: &[Kind]) -> usize {
    kinds.iter().map(|kind| usize::from(kind.slots())).sum()
}

/// Operands, deepest first, with their places.
pub(super) struct Spill(Vec<(Kind, u16)>);

impl Spill {
    /// The caller has reserved [`slots`] locals from `first_slot` on.
    pub fn new(kinds: &[Kind], first_slot: u16) -> Self {
        let mut next = first_slot;
        let place = |&kind: &Kind| {
            next += kind.slots();
            (kind, next - kind.slots())
        };
        Self(kinds.iter().map(place).collect())
    }

    pub fn store(&self) -> impl Iterator<Item = Op> {
        self.0.iter().rev().map(|&(kind, slot)| Op::local(ISTORE + kind.opcode_offset(), slot))
    }

    pub fn loads(&self) -> impl Iterator<Item = (Kind, Op)> {
        self.0.iter().map(|&(kind, slot)| (kind, Op::local(ILOAD + kind.opcode_offset(), slot)))
    }

    /// Also clears the references, which would keep objects from the garbage collector.
    pub fn restore(&self) -> impl Iterator<Item = Op> {
        let references = self.0.iter().filter(|(kind, _)| kind.0 == OBJECT);
        let clear = |&(_, slot): &(Kind, u16)| [Op::Plain(ACONST_NULL), Op::local(ASTORE, slot)];
        self.loads().map(|(_, load)| load).chain(references.flat_map(clear))
    }
}
