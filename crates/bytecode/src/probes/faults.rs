//! Small faults that can be switched on one at a time, without loading the class again:
//! a condition negated or moved past its boundary, another operator, another result.

use super::coverage::as_comparison;
use super::method::Method;
use crate::class_file::ClassFile;
use crate::code::{Code, Op};
use crate::error::Result;
use crate::goals::is_written;
use crate::opcode::*;
use crate::pool::MemberRef;

const NEGATION: &str = "a condition negated";
const FAULTS: &str = "mendel.probe.Faults";
/// The order in which a family of opcodes takes the types.
const TYPES: [char; 4] = ['I', 'J', 'F', 'D'];
const IMUL: u8 = 104;
const IAND: u8 = 126;
const DRETURN: u8 = 175;

enum Place {
    /// It has two faults: the negation, and the boundary.
    Condition,
    /// The runtime's method of this name changes the topmost operand, which has this type.
    Operand(&'static str, char),
}

/// Where a fault lies, and what it does there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FaultSite {
    pub method: MemberRef,
    pub line: Option<u32>,
    /// Such as `a condition negated`.
    pub change: &'static str,
}

impl FaultSite {
    /// The two faults that it stands for in a run of tests. There a condition is negated only where
    /// it goes one way, or only where it goes the other.
    pub fn halves(mut self) -> [Self; 2] {
        if self.change == NEGATION {
            self.change = "a condition stuck at one outcome";
        }
        [self.clone(), self]
    }
}

impl Place {
    fn changes(&self) -> &'static [&'static str] {
        match self {
            Self::Condition => &[NEGATION, "a boundary moved by one"],
            Self::Operand("negated", _) => &["a sign reversed"],
            Self::Operand("shifted", _) => &["an operand altered"],
            Self::Operand(..) => &["another result returned"],
        }
    }
}

/// The faults of a class, in the order of their numbers.
pub fn faults(bytes: &[u8]) -> Result<Vec<FaultSite>> {
    let class = ClassFile::read(bytes)?;
    let mut faults = Vec::new();
    for position in 0..class.methods.len() {
        let Some(code) = class.code(position)? else { continue };
        if is_written(&class, position) != Ok(true) {
            continue;
        }
        let method = class.method_id(position)?;
        for (op, line) in code.ops().iter().zip(code.lines()) {
            let changes = place(op).map_or(&[][..], |it| it.changes());
            let site = |&change| FaultSite { method: method.clone(), line, change };
            faults.extend(changes.iter().map(site));
        }
    }
    Ok(faults)
}

pub(super) fn count(code: &Code) -> usize {
    code.ops().iter().filter_map(place).map(|it| it.changes().len()).sum()
}

fn place(op: &Op) -> Option<Place> {
    let typed = |first: u8, types: u8| TYPES[usize::from((op.opcode() - first) % types)];
    Some(match op.opcode() {
        IADD..IMUL | INEG..=DNEG => Place::Operand("negated", typed(IADD, 4)),
        IMUL..=DREM => Place::Operand("shifted", typed(IADD, 4)),
        ISHL..IAND => Place::Operand("shifted", 'I'),
        IAND..=LXOR => Place::Operand("shifted", typed(IAND, 2)),
        IRETURN..=DRETURN => Place::Operand("replaced", typed(IRETURN, 4)),
        opcode => as_comparison(opcode).map(|_| Place::Condition)?,
    })
}

pub(super) fn insert(method: &mut Method, mut number: usize) -> Result<()> {
    method.edits.need_stack(3);
    for (position, op) in method.code.ops().iter().enumerate() {
        let Some(place) = place(op) else { continue };
        let fault = method.integer(number as i32)?;
        number += 1;
        if let Place::Operand(name, of) = place {
            let change = method.call(FAULTS, name, &format!("({of}I){of}"))?;
            method.edits.before(position, [fault, change]);
        } else if let (&Op::Jump { target, .. }, Some((second, is_reference, relation))) =
            (op, as_comparison(op.opcode()))
        {
            // `if_icmplt` becomes `jumps(a, b, LESS, fault); ifne`.
            let operands = if is_reference { "Ljava/lang/Object;Ljava/lang/Object;" } else { "II" };
            let jumps = method.call(FAULTS, "jumps", &format!("({operands}II)Z"))?;
            let relation = method.integer(relation.into())?;
            method.edits.before(position, second.into_iter().chain([relation, fault, jumps]));
            method.edits.replace(position, Op::Jump { opcode: IFEQ + 1, target });
            number += 1;
        }
    }
    Ok(())
}
