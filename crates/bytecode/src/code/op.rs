//! One instruction, and its encoding. An instruction remembers which of several
//! equivalent forms it had, so that it is written back the same.

use super::offsets::Offsets;
use crate::bytes::{Reader, Writer};
use crate::error::{ClassError, Result};
use crate::opcode::*;

/// Targets are positions in the method's list of instructions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Op {
    Plain(u8),
    /// `bipush`, `sipush` and `newarray`.
    Immediate {
        opcode: u8,
        value: i16,
    },
    /// A load, a store or `ret`.
    Local {
        opcode: u8,
        slot: u16,
        is_wide: bool,
    },
    Increment {
        slot: u16,
        by: i16,
        is_wide: bool,
    },
    /// `count` is the extra operand of `invokeinterface` and `multianewarray`.
    Pooled {
        opcode: u8,
        index: u16,
        count: u8,
    },
    Jump {
        opcode: u8,
        target: usize,
    },
    /// The keys of a `tableswitch` are consecutive.
    Switch {
        opcode: u8,
        default: usize,
        cases: Vec<(i32, usize)>,
    },
}

impl Op {
    pub fn pooled(opcode: u8, index: u16) -> Self {
        Self::Pooled { opcode, index, count: 0 }
    }

    pub fn local(opcode: u8, slot: u16) -> Self {
        Self::Local { opcode, slot, is_wide: slot > u8::MAX.into() }
    }

    pub fn opcode(&self) -> u8 {
        match *self {
            Self::Increment { .. } => IINC,
            Self::Plain(opcode)
            | Self::Immediate { opcode, .. }
            | Self::Local { opcode, .. }
            | Self::Pooled { opcode, .. }
            | Self::Jump { opcode, .. }
            | Self::Switch { opcode, .. } => opcode,
        }
    }

    /// The constant of the method that this calls, unless the call is dynamic.
    pub fn callee(&self) -> Option<u16> {
        match *self {
            Self::Pooled { opcode: INVOKEVIRTUAL..=INVOKEINTERFACE, index, .. } => Some(index),
            _ => None,
        }
    }

    pub(super) fn targets_mut(&mut self) -> impl Iterator<Item = &mut usize> {
        let (first, cases) = match self {
            Self::Jump { target, .. } => (Some(target), &mut [][..]),
            Self::Switch { default, cases, .. } => (Some(default), &mut cases[..]),
            _ => (None, &mut [][..]),
        };
        first.into_iter().chain(cases.iter_mut().map(|(_, target)| target))
    }

    /// Leaves byte offsets in the targets.
    fn read(reader: &mut Reader) -> Result<Self> {
        let start = reader.position();
        let opcode = reader.u8()?;
        Ok(match opcode {
            BIPUSH | NEWARRAY => Self::Immediate { opcode, value: (reader.u8()? as i8).into() },
            SIPUSH => Self::Immediate { opcode, value: reader.i16()? },
            ILOAD..=ALOAD | ISTORE..=ASTORE | RET => Self::local(opcode, reader.u8()?.into()),
            IINC => {
                let [slot, by] = reader.array()?;
                Self::Increment { slot: slot.into(), by: (by as i8).into(), is_wide: false }
            }
            WIDE => match reader.u8()? {
                IINC => Self::Increment { slot: reader.u16()?, by: reader.i16()?, is_wide: true },
                opcode @ (ILOAD..=ALOAD | ISTORE..=ASTORE | RET) => {
                    Self::Local { opcode, slot: reader.u16()?, is_wide: true }
                }
                _ => return Err(ClassError::Damaged("an instruction has no wide form")),
            },
            LDC => Self::pooled(opcode, reader.u8()?.into()),
            LDC_W
            | LDC2_W
            | GETSTATIC..=INVOKESTATIC
            | NEW
            | ANEWARRAY
            | CHECKCAST
            | INSTANCEOF => Self::pooled(opcode, reader.u16()?),
            INVOKEINTERFACE | INVOKEDYNAMIC => {
                Self::Pooled { opcode, index: reader.u16()?, count: reader.array::<2>()?[0] }
            }
            MULTIANEWARRAY => Self::Pooled { opcode, index: reader.u16()?, count: reader.u8()? },
            IFEQ..=JSR | IFNULL | IFNONNULL => {
                Self::Jump { opcode, target: jump(start, reader.i16()?.into()) }
            }
            GOTO_W | JSR_W => Self::Jump { opcode, target: jump(start, reader.i32()?) },
            TABLESWITCH | LOOKUPSWITCH => read_switch(reader, opcode, start)?,
            _ if opcode < JSR_W => Self::Plain(opcode),
            _ => return Err(ClassError::Damaged("an opcode is unknown")),
        })
    }

    /// `distance` tells how far a target is from the start of this instruction.
    fn write(&self, out: &mut Vec<u8>, distance: impl Fn(usize) -> Result<i32>) -> Result<()> {
        if let Self::Local { is_wide: true, .. } | Self::Increment { is_wide: true, .. } = self {
            out.push(WIDE);
        }
        out.push(self.opcode());
        match *self {
            Self::Plain(_) => {}
            Self::Immediate { opcode: SIPUSH, value } => out.u16(value as u16),
            Self::Immediate { value, .. } => out.push(value as u8),
            Self::Local { slot, is_wide: true, .. } => out.u16(slot),
            Self::Local { slot, .. } => out.push(slot as u8),
            Self::Increment { slot, by, is_wide: true } => {
                out.u16(slot);
                out.u16(by as u16);
            }
            Self::Increment { slot, by, .. } => out.extend([slot as u8, by as u8]),
            Self::Pooled { opcode: LDC, index, .. } => out.push(index as u8),
            Self::Pooled { opcode, index, count } => {
                out.u16(index);
                match opcode {
                    INVOKEINTERFACE | INVOKEDYNAMIC => out.extend([count, 0]),
                    MULTIANEWARRAY => out.push(count),
                    _ => {}
                }
            }
            Self::Jump { opcode: GOTO_W | JSR_W, target } => out.i32(distance(target)?),
            Self::Jump { target, .. } => {
                let short = i16::try_from(distance(target)?);
                out.u16(short.map_err(|_| ClassError::TooLarge("a jump of 32 KB"))? as u16);
            }
            Self::Switch { opcode, default, ref cases } => {
                out.resize(out.len().next_multiple_of(4), 0);
                out.i32(distance(default)?);
                match (opcode, cases.first().zip(cases.last())) {
                    (TABLESWITCH, Some((low, high))) => {
                        out.i32(low.0);
                        out.i32(high.0);
                    }
                    _ => out.i32(cases.len() as i32),
                }
                for &(key, target) in cases {
                    if opcode == LOOKUPSWITCH {
                        out.i32(key);
                    }
                    out.i32(distance(target)?);
                }
            }
        }
        Ok(())
    }
}

/// A jump before the start wraps around to an offset that no instruction has.
fn jump(start: usize, distance: i32) -> usize {
    start.wrapping_add_signed(distance as isize)
}

fn read_switch(reader: &mut Reader, opcode: u8, start: usize) -> Result<Op> {
    reader.take(3 - start % 4)?;
    let default = jump(start, reader.i32()?);
    let cases = if opcode == TABLESWITCH {
        let keys = reader.i32()?..=reader.i32()?;
        if keys.is_empty() {
            return Err(ClassError::Damaged("a switch has an empty table"));
        }
        keys.map(|key| Ok((key, jump(start, reader.i32()?)))).collect::<Result<_>>()?
    } else {
        let count = reader.u32()? as usize;
        reader.repeat(count, |reader| Ok((reader.i32()?, jump(start, reader.i32()?))))?
    };
    Ok(Op::Switch { opcode, default, cases })
}

pub(super) fn decode(bytes: &[u8]) -> Result<(Vec<Op>, Offsets)> {
    if bytes.is_empty() || bytes.len() > u16::MAX.into() {
        return Err(ClassError::Damaged("a method's code has an impossible length"));
    }
    let mut reader = Reader::new(bytes);
    let mut ops = Vec::new();
    let mut offsets = Offsets(vec![0]);
    while !reader.is_done() {
        ops.push(Op::read(&mut reader)?);
        offsets.0.push(reader.position());
    }
    for target in ops.iter_mut().flat_map(Op::targets_mut) {
        *target = offsets.instruction(*target)?;
    }
    Ok((ops, offsets))
}

pub(super) fn encode(ops: &[Op]) -> Result<(Vec<u8>, Offsets)> {
    // No jump changes its form, so a first pass without distances finds the final layout.
    let mut bytes = Vec::new();
    let mut offsets = Offsets(vec![0]);
    for op in ops {
        op.write(&mut bytes, |_| Ok(0))?;
        offsets.0.push(bytes.len());
    }
    offsets.offset(ops.len())?;
    bytes.clear();
    for op in ops {
        let start = bytes.len() as i32;
        op.write(&mut bytes, |target| Ok(i32::from(offsets.offset(target)?) - start))?;
    }
    Ok((bytes, offsets))
}
