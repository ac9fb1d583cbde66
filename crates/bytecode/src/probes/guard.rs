//! Probes that keep invented calls from doing harm: they refuse calls that reach outside the JVM,
//! and make loops, calls and allocations spend fuel.

use super::ambient::referenced;
use super::chance;
use super::hazards::{Hazard, classify};
use super::method::Method;
use super::spill::{self, Kind, OBJECT, Spill};
use crate::class_file::Bootstrap;
use crate::code::Op;
use crate::descriptor;
use crate::error::Result;
use crate::opcode::*;
use crate::pool::{Constant, MemberRef, tag};

const GUARD: &str = "mendel.probe.Guard";

/// Without `burns_fuel` only the calls get probes, which is for a method that has little room.
pub(super) fn insert(
    method: &mut Method,
    bootstraps: &[Bootstrap],
    burns_fuel: bool,
) -> Result<()> {
    method.edits.need_stack(2);
    for (position, op) in method.code.ops().iter().enumerate() {
        if let Some(index) = op.callee() {
            let callee = method.pool.member(index)?;
            if let Some(hazard) = classify(&callee) {
                check_call(method, position, &callee, hazard)?;
            }
            chance::probe_call(method, position, &callee)?;
        } else if let Some(target) = reference_made_by(op, method, bootstraps)? {
            // Its operands are not known yet, so a reference is refused where it is made.
            let is_harmless =
                |it: &Hazard| matches!(it, Hazard::Sized | Hazard::Digits | Hazard::IfFile);
            if classify(&target).is_some_and(|hazard| !is_harmless(&hazard)) {
                check_call(method, position, &target, Hazard::Always)?;
            }
            chance::probe_reference(method, position, &target)?;
        }
    }
    if burns_fuel && method.id.name != "<clinit>" { burn_fuel(method) } else { Ok(()) }
}

fn reference_made_by(op: &Op, method: &Method, all: &[Bootstrap]) -> Result<Option<MemberRef>> {
    let &Op::Pooled { opcode: INVOKEDYNAMIC, index, .. } = op else { return Ok(None) };
    let &Constant::Pair(tag::INVOKE_DYNAMIC, number, _) = method.pool.get(index)? else {
        return Ok(None);
    };
    let Some(bootstrap) = all.get(usize::from(number)) else { return Ok(None) };
    referenced(bootstrap, method.pool, &["metafactory", "altMetafactory"])
}

fn check_call(
    method: &mut Method,
    position: usize,
    callee: &MemberRef,
    hazard: Hazard,
) -> Result<()> {
    let name = method.string(&format!("{}.{}", callee.owner, callee.name))?;
    let check = match hazard {
        Hazard::Always => {
            let refuse = method.call(GUARD, "refuse", "(Ljava/lang/String;)V")?;
            method.edits.before(position, [name, refuse]);
            return Ok(());
        }
        Hazard::Sized => return allocate(method, position),
        Hazard::Digits => return count_digits(method, position, callee),
        Hazard::Reads => "reads",
        Hazard::Reflects => "reflects",
        Hazard::IfFile => "refuseFile",
    };
    // The check is given the first operand, which lies beneath the others.
    let has_receiver =
        method.code.ops()[position].opcode() != INVOKESTATIC && callee.name != "<init>";
    let parameters = descriptor::split(&callee.descriptor).0;
    let above = parameters.into_iter().skip(usize::from(!has_receiver));
    let check = method.call(GUARD, check, &format!("({OBJECT}Ljava/lang/String;)V"))?;
    beneath(method, position, above, [Op::Plain(DUP), name, check])
}

fn count_digits(method: &mut Method, position: usize, callee: &MemberRef) -> Result<()> {
    let parameters = descriptor::split(&callee.descriptor).0;
    let above = parameters.into_iter().skip_while(|it| *it != "I").skip(1);
    let check = method.call(GUARD, "countDigits", "(I)V")?;
    beneath(method, position, above, [Op::Plain(DUP), check])
}

/// Runs `ops` before a call, while its operands of the types `above` are off the stack.
fn beneath<'a>(
    method: &mut Method,
    position: usize,
    above: impl Iterator<Item = &'a str>,
    ops: impl IntoIterator<Item = Op>,
) -> Result<()> {
    let kinds: Vec<Kind> = above.map(Kind::of).collect();
    let spill = Spill::new(&kinds, method.edits.fresh_locals(spill::slots(&kinds))?);
    method.edits.before(position, spill.store().chain(ops).chain(spill.restore()));
    Ok(())
}

fn allocate(method: &mut Method, position: usize) -> Result<()> {
    let allocate = method.call(GUARD, "allocate", "(I)V")?;
    method.edits.before(position, [Op::Plain(DUP), allocate]);
    Ok(())
}

fn burn_fuel(method: &mut Method) -> Result<()> {
    let step = method.call(GUARD, "step", "()V")?;
    method.edits.at_entry([step.clone()]);
    let ops = method.code.ops();
    for (position, op) in ops.iter().enumerate() {
        match *op {
            Op::Jump { target, .. } if target <= position => {
                method.edits.before(position, [step.clone()]);
            }
            // What was just made is thrown on purpose, unlike what a `finally` passes on.
            Op::Plain(ATHROW) if ops[..position].last().is_some_and(|it| it.callee().is_some()) => {
                let note = method.call(GUARD, "throwing", "(Ljava/lang/Throwable;)V")?;
                method.edits.before(position, [Op::Plain(DUP), note]);
            }
            _ if matches!(op.opcode(), NEWARRAY | ANEWARRAY | MULTIANEWARRAY) => {
                allocate(method, position)?;
            }
            _ => {}
        }
    }
    Ok(())
}
