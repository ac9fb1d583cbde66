//! The probes for values: a method's receiver and arguments at its entry, and its result or
//! exception at each exit. They also keep the runtime's call stack.

use super::exits::{after_super_call, can_catch_in_prologue};
use super::method::Method;
use super::spill::{Kind, OBJECT, Spill};
use crate::code::Op;
use crate::descriptor;
use crate::error::Result;
use crate::opcode::*;

const RUNTIME: &str = "mendel.probe.Values";
/// The runtime knows a primitive type by its position here, counted from 1, and `void` as 0.
const PRIMITIVES: &str = "ZCBSIJFD";
/// A copy of a result widened to two slots, its type, the method's number and the exit's.
const EXTRA_STACK: u16 = 5;

/// The runtime knows the method as `number`, and an exit by its position among the returns.
pub(super) fn insert(method: &mut Method, number: i32, is_static: bool) -> Result<()> {
    let is_constructor = method.id.name == "<init>";
    let start = if is_constructor { after_super_call(method)? } else { Some(0) };
    let Some(start) = start.filter(|&start| start < method.code.ops().len()) else { return Ok(()) };
    let number = method.integer(number)?;
    method.edits.need_stack(EXTRA_STACK);
    entry(method, &number, is_static)?;
    exits(method, &number)?;

    let threw = method.call(RUNTIME, "threw", "(Ljava/lang/Throwable;I)V")?;
    let handler = [Op::Plain(DUP), number.clone(), threw, Op::Plain(ATHROW)];
    if is_constructor {
        let delegating = method.call(RUNTIME, "delegating", "(I)V")?;
        let constructed = method.call(RUNTIME, "constructed", &format!("({OBJECT}I)V"))?;
        method.edits.before(start - 1, [number.clone(), delegating]);
        method.edits.after(start - 1, [Op::local(ALOAD, 0), number, constructed]);
        if can_catch_in_prologue(method, start - 1) {
            method.edits.catch_in_prologue(start - 1, handler.clone());
        }
    }
    method.edits.catch_all(start, handler);
    Ok(())
}

fn entry(method: &mut Method, number: &Op, is_static: bool) -> Result<()> {
    let has_receiver = !is_static && method.id.name != "<init>";
    let receiver = if has_receiver { Op::local(ALOAD, 0) } else { Op::Plain(ACONST_NULL) };
    let enter = method.call(RUNTIME, "enter", &format!("(I{OBJECT}){OBJECT}"))?;
    let mut ops = vec![number.clone(), receiver, enter];
    let kinds =
        Vec::from_iter(descriptor::split(&method.id.descriptor).0.into_iter().map(Kind::of));
    for (kind, load) in Spill::new(&kinds, u16::from(!is_static)).loads() {
        ops.push(load);
        let passed = pass(method, kind, &mut ops)?;
        ops.push(method.call(RUNTIME, "argument", &format!("({OBJECT}{passed}){OBJECT}"))?);
    }
    ops.push(method.call(RUNTIME, "entered", &format!("({OBJECT})V"))?);
    method.edits.at_entry(ops);
    Ok(())
}

fn exits(method: &mut Method, number: &Op) -> Result<()> {
    let result = descriptor::split(&method.id.descriptor).1;
    let returns = method.code.ops().iter().enumerate();
    let returns = returns.filter(|(_, op)| matches!(op.opcode(), IRETURN..=RETURN));
    for (exit, (position, _)) in returns.enumerate() {
        let mut ops = Vec::new();
        let passed = if result == "V" {
            ops.extend([Op::Plain(LCONST_0), method.integer(0)?]);
            "JI"
        } else {
            ops.push(Kind::of(result).duplicate());
            pass(method, Kind::of(result), &mut ops)?
        };
        let returned = method.call(RUNTIME, "returned", &format!("({passed}II)V"))?;
        ops.extend([number.clone(), method.integer(exit as i32)?, returned]);
        method.edits.before(position, ops);
    }
    Ok(())
}

/// Turns the value on top of the stack into the parameters that this returns.
fn pass(method: &mut Method, kind: Kind, ops: &mut Vec<Op>) -> Result<&'static str> {
    let Some(position) = PRIMITIVES.find(kind.0) else { return Ok(OBJECT) };
    match kind.0 {
        "J" => {}
        "D" => ops.push(method.call(RUNTIME, "bits", "(D)J")?),
        "F" => ops.extend([Op::Plain(F2D), method.call(RUNTIME, "bits", "(D)J")?]),
        _ => ops.push(Op::Plain(I2L)),
    }
    ops.push(method.integer(position as i32 + 1)?);
    Ok("JI")
}
