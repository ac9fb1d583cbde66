//! The JVM's instructions by family, with their constants resolved. Values carry their own types,
//! so a family needs no variant for each.

use std::sync::Arc;

use mendel_bytecode::{MemberRef, descriptor};

use super::Linkage;
use crate::expr::{Domain, Op, Relation, Text};
use crate::memory::Concrete;

/// Targets are positions in the method's code.
#[derive(Debug)]
pub(crate) enum Instruction {
    Nop,
    /// `is_literal` is false for a constant that the source does not spell out.
    Push {
        value: Concrete,
        is_literal: bool,
    },
    PushText(Text),
    /// A class, a method handle or a dynamic constant.
    PushRecorded,
    Load(u16),
    Store(u16),
    Increment {
        slot: u16,
        by: i16,
    },
    /// `pop` and `pop2`, by the slots that they drop.
    Pop(u8),
    /// Copies the top `slots` to beneath the `under` slots below them.
    Duplicate {
        slots: u8,
        under: u8,
    },
    Swap,
    Unary(Op),
    Binary(Op),
    Compare(Op),
    IfZero(Relation, usize),
    IfInts(Relation, usize),
    IfSame {
        jumps_if: bool,
        target: usize,
    },
    IfNull {
        jumps_if: bool,
        target: usize,
    },
    Goto(usize),
    Subroutine(usize),
    EndSubroutine(u16),
    Switch(Box<Switch>),
    Return {
        has_value: bool,
    },
    Throw,
    GetStatic(Box<MemberRef>),
    PutStatic(Box<MemberRef>),
    GetField(Box<MemberRef>),
    PutField(Box<MemberRef>),
    Invoke(Box<Callee>),
    New,
    NewArray {
        dimensions: u8,
    },
    ArrayLength,
    /// With a type that holds all of its elements.
    ArrayLoad(Domain),
    ArrayStore {
        is_reference: bool,
    },
    Cast(String),
    InstanceOf(String),
    Monitor,
}

#[derive(Debug)]
pub(crate) struct Switch {
    pub cases: Vec<(i32, usize)>,
    pub default: usize,
    /// If this is the switch on a hash code that a switch on strings starts with, its labels.
    pub labels: Vec<(Text, usize)>,
}

#[derive(Debug)]
pub(crate) struct Callee {
    /// A dynamic call site has the class of its bootstrap method as its owner.
    pub member: Arc<MemberRef>,
    pub dispatch: Dispatch,
    /// With the receiver.
    pub operand_count: usize,
    pub is_constructor: bool,
}

#[derive(Debug)]
pub(crate) enum Dispatch {
    Static,
    Special,
    Virtual,
    Dynamic(Linkage),
}

impl Instruction {
    pub fn written_local(&self) -> Option<u16> {
        match *self {
            Self::Store(slot) | Self::Increment { slot, .. } => Some(slot),
            _ => None,
        }
    }

    /// How many values fill this many slots of the stack, given for each whether it takes two.
    pub fn values_in(slots: u8, mut are_wide: impl Iterator<Item = bool>) -> Option<usize> {
        let (mut filled, mut count) = (0, 0);
        while filled < slots {
            filled += 1 + u8::from(are_wide.next()?);
            count += 1;
        }
        Some(count)
    }
}

impl Callee {
    pub fn new(member: MemberRef, dispatch: Dispatch) -> Self {
        let has_receiver = matches!(dispatch, Dispatch::Special | Dispatch::Virtual);
        let parameters = descriptor::split(&member.descriptor).0.len();
        Self {
            operand_count: parameters + usize::from(has_receiver),
            is_constructor: member.name == "<init>",
            member: Arc::new(member),
            dispatch,
        }
    }

    pub fn has_receiver(&self) -> bool {
        matches!(self.dispatch, Dispatch::Special | Dispatch::Virtual)
    }
}
