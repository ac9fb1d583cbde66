//! Turns the opcodes of a method into instructions, one for one.

use mendel_bytecode::opcode::*;
use mendel_bytecode::{ClassError, ClassFile, Code, Loadable, Op as Encoded};

use super::instruction::{Callee, Dispatch, Instruction, Switch};
use super::{dynamic, idioms};
use crate::expr::{Domain, Op, Relation, Sort};
use crate::memory::Concrete;

const UNKNOWN: ClassError = ClassError::Damaged("an opcode is unknown");

const RELATIONS: [Relation; 6] =
    [Relation::Eq, Relation::Ne, Relation::Lt, Relation::Ge, Relation::Gt, Relation::Le];

const ELEMENTS: [Domain; 8] = {
    use Domain::{Byte, Char, Double, Float, Int, Long, Reference, Short};
    [Int, Long, Float, Double, Reference, Byte, Char, Short]
};

pub(super) fn decode(class: &ClassFile, code: &Code) -> Result<Vec<Instruction>, ClassError> {
    let all = code.ops().iter().map(|op| instruction(class, op));
    let mut instructions = all.collect::<Result<Vec<_>, _>>()?;
    idioms::recognize(&mut instructions);
    Ok(instructions)
}

fn instruction(class: &ClassFile, op: &Encoded) -> Result<Instruction, ClassError> {
    Ok(match *op {
        Encoded::Plain(opcode) => plain(opcode).or_else(|| operator(opcode)).ok_or(UNKNOWN)?,
        Encoded::Immediate { opcode: NEWARRAY, .. } => Instruction::NewArray { dimensions: 1 },
        Encoded::Immediate { value, .. } => literal(Concrete::Int(value.into())),
        Encoded::Local { opcode: ILOAD..=ALOAD, slot, .. } => Instruction::Load(slot),
        Encoded::Local { opcode: RET, slot, .. } => Instruction::EndSubroutine(slot),
        Encoded::Local { slot, .. } => Instruction::Store(slot),
        Encoded::Increment { slot, by, .. } => Instruction::Increment { slot, by },
        Encoded::Pooled { opcode, index, count } => pooled(class, opcode, index, count)?,
        Encoded::Jump { opcode, target } => jump(opcode, target),
        Encoded::Switch { default, ref cases, .. } => {
            let switch = Switch { cases: cases.clone(), default, labels: Vec::new() };
            Instruction::Switch(Box::new(switch))
        }
    })
}

fn literal(value: Concrete) -> Instruction {
    Instruction::Push { value, is_literal: value != Concrete::Null }
}

fn plain(opcode: u8) -> Option<Instruction> {
    let from = |first: u8| opcode - first;
    Some(match opcode {
        NOP => Instruction::Nop,
        ACONST_NULL => literal(Concrete::Null),
        ICONST_M1..=ICONST_5 => literal(Concrete::Int(i32::from(opcode) - i32::from(ICONST_0))),
        LCONST_0..=LCONST_1 => literal(Concrete::Long(from(LCONST_0).into())),
        FCONST_0..=FCONST_2 => literal(Concrete::Float(from(FCONST_0).into())),
        DCONST_0..=DCONST_1 => literal(Concrete::Double(from(DCONST_0).into())),
        ILOAD_0..=ALOAD_3 => Instruction::Load((from(ILOAD_0) % 4).into()),
        ISTORE_0..=ASTORE_3 => Instruction::Store((from(ISTORE_0) % 4).into()),
        IALOAD..=SALOAD => Instruction::ArrayLoad(ELEMENTS[usize::from(from(IALOAD))]),
        IASTORE..=SASTORE => Instruction::ArrayStore { is_reference: opcode == AASTORE },
        POP..=POP2 => Instruction::Pop(1 + from(POP)),
        DUP..=DUP2_X2 => Instruction::Duplicate { slots: 1 + from(DUP) / 3, under: from(DUP) % 3 },
        SWAP => Instruction::Swap,
        IRETURN..=RETURN => Instruction::Return { has_value: opcode != RETURN },
        ARRAYLENGTH => Instruction::ArrayLength,
        ATHROW => Instruction::Throw,
        MONITORENTER | MONITOREXIT => Instruction::Monitor,
        _ => return None,
    })
}

fn operator(opcode: u8) -> Option<Instruction> {
    use Sort::{Double as D, Float as F, Int as I, Long as L};
    const ARITHMETIC: [Op; 5] = [Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Rem];
    const BITS: [Op; 6] = [Op::Shl, Op::Shr, Op::Ushr, Op::And, Op::Or, Op::Xor];
    const WIDE_CASTS: [Sort; 12] = [L, F, D, I, F, D, I, L, D, I, L, F];
    const NARROW_CASTS: [Domain; 3] = [Domain::Byte, Domain::Char, Domain::Short];
    let from = |first: u8| usize::from(opcode - first);
    Some(match opcode {
        IADD..=DREM => Instruction::Binary(ARITHMETIC[from(IADD) / 4]),
        INEG..=DNEG => Instruction::Unary(Op::Neg),
        ISHL..=LXOR => Instruction::Binary(BITS[from(ISHL) / 2]),
        I2L..I2B => Instruction::Unary(Op::Convert(WIDE_CASTS[from(I2L)])),
        I2B..=I2S => Instruction::Unary(Op::Narrow(NARROW_CASTS[from(I2B)])),
        LCMP => Instruction::Compare(Op::Compare),
        FCMPL | DCMPL => Instruction::Compare(Op::CompareL),
        FCMPG | DCMPG => Instruction::Compare(Op::CompareG),
        _ => return None,
    })
}

fn jump(opcode: u8, target: usize) -> Instruction {
    let relation = |first: u8| RELATIONS[usize::from(opcode - first)];
    match opcode {
        IFEQ..=IFLE => Instruction::IfZero(relation(IFEQ), target),
        IF_ICMPEQ..=IF_ICMPLE => Instruction::IfInts(relation(IF_ICMPEQ), target),
        IF_ACMPEQ | IF_ACMPNE => Instruction::IfSame { jumps_if: opcode == IF_ACMPEQ, target },
        IFNULL | IFNONNULL => Instruction::IfNull { jumps_if: opcode == IFNULL, target },
        JSR | JSR_W => Instruction::Subroutine(target),
        _ => Instruction::Goto(target),
    }
}

fn pooled(class: &ClassFile, opcode: u8, index: u16, count: u8) -> Result<Instruction, ClassError> {
    let field = || class.pool.member(index).map(Box::new);
    let call = |dispatch| class.pool.member(index).map(|it| Box::new(Callee::new(it, dispatch)));
    Ok(match opcode {
        LDC..=LDC2_W => constant(class.pool.loadable(index)?),
        GETSTATIC => Instruction::GetStatic(field()?),
        PUTSTATIC => Instruction::PutStatic(field()?),
        GETFIELD => Instruction::GetField(field()?),
        PUTFIELD => Instruction::PutField(field()?),
        INVOKEVIRTUAL | INVOKEINTERFACE => Instruction::Invoke(call(Dispatch::Virtual)?),
        INVOKESPECIAL => Instruction::Invoke(call(Dispatch::Special)?),
        INVOKESTATIC => Instruction::Invoke(call(Dispatch::Static)?),
        INVOKEDYNAMIC => Instruction::Invoke(Box::new(dynamic::link(class.call_site(index)?))),
        NEW => Instruction::New,
        ANEWARRAY => Instruction::NewArray { dimensions: 1 },
        MULTIANEWARRAY => Instruction::NewArray { dimensions: count },
        CHECKCAST => Instruction::Cast(class.pool.class_name(index)?),
        INSTANCEOF => Instruction::InstanceOf(class.pool.class_name(index)?),
        _ => return Err(UNKNOWN),
    })
}

fn constant(value: Loadable) -> Instruction {
    match value {
        Loadable::Int(value) => literal(Concrete::Int(value)),
        Loadable::Long(value) => literal(Concrete::Long(value)),
        Loadable::Float(value) => literal(Concrete::Float(value)),
        Loadable::Double(value) => literal(Concrete::Double(value)),
        Loadable::Text(units) => Instruction::PushText(units.into()),
        _ => Instruction::PushRecorded,
    }
}
