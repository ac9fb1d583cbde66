//! The probe for exceptions that leave a method: one handler, after all the method's own,
//! that reports the exception and throws it again.

use super::method::Method;
use crate::code::Op;
use crate::error::Result;
use crate::opcode::{ALOAD_3, ASTORE, ASTORE_0, ASTORE_3, ATHROW, DUP, INVOKESPECIAL, NEW};

pub(super) fn insert(method: &mut Method) -> Result<()> {
    let start = if method.id.name == "<init>" { after_super_call(method)? } else { Some(0) };
    if let Some(start) = start.filter(|&start| start < method.code.ops().len()) {
        let report = method.call("mendel.probe.Exits", "escaped", "(Ljava/lang/Throwable;)V")?;
        method.edits.need_stack(2);
        method.edits.catch_all(start, [Op::Plain(DUP), report, Op::Plain(ATHROW)]);
    }
    Ok(())
}

/// One frame cannot describe `this` both before and after `super(...)`, so the handler starts
/// after it. Other languages choose among several such calls; those constructors get no handler.
pub(super) fn after_super_call(method: &Method) -> Result<Option<usize>> {
    let mut awaiting_constructor = 0_usize;
    let mut own_calls = Vec::new();
    for (position, op) in method.code.ops().iter().enumerate() {
        match *op {
            Op::Pooled { opcode: NEW, .. } => awaiting_constructor += 1,
            Op::Pooled { opcode: INVOKESPECIAL, index, .. }
                if method.pool.member(index)?.name == "<init>" =>
            {
                match awaiting_constructor.checked_sub(1) {
                    Some(fewer) => awaiting_constructor = fewer,
                    None => own_calls.push(position),
                }
            }
            _ => {}
        }
    }
    Ok(match own_calls[..] {
        [call] if !method.code.has_uninitialized_this_from(call + 1) => Some(call + 1),
        _ => None,
    })
}

/// Whether the code ahead of the `super(...)` at `call` can throw, and can be given a handler.
pub(super) fn can_catch_in_prologue(method: &Method, call: usize) -> bool {
    let prologue = &method.code.ops()[..call];
    let keeps_this = prologue.iter().all(|op| stored_reference(op) != Some(0));
    keeps_this && prologue.iter().any(|op| op.opcode() > ALOAD_3)
}

pub(super) fn stored_reference(op: &Op) -> Option<u16> {
    match *op {
        Op::Local { opcode: ASTORE, slot, .. } => Some(slot),
        Op::Plain(opcode @ ASTORE_0..=ASTORE_3) => Some((opcode - ASTORE_0).into()),
        _ => None,
    }
}
