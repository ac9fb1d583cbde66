//! Probes that keep invented calls from doing harm: they refuse calls that reach outside the JVM,
//! and make loops, calls and allocations spend fuel.

use super::ambient::referenced;
use super::hazards::{Hazard, classify, is_file};
use super::method::Method;
use super::spill::{self, Kind, OBJECT, Spill};
use super::{ambient_sources, chance};
use crate::class_file::Bootstrap;
use crate::code::Op;
use crate::descriptor;
use crate::error::Result;
use crate::opcode::*;
use crate::pool::{Constant, MemberRef, tag};

const GUARD: &str = "mendel.probe.Guard";
const GRANTS: &str = "mendel.probe.Grants";
const RAW_MEMORY: &str = "mendel.probe.RawMemory";
/// A check is given an operand and the name of the call.
const CHECK: &str = "(Ljava/lang/Object;Ljava/lang/String;)V";

/// Whether a guarded class would make this call of the JDK just as it is.
pub fn needs_no_guard(callee: &MemberRef) -> bool {
    let is_of_machine = ["System", "Runtime", "Thread", "ClassLoader"].iter().any(|it| {
        callee.owner.strip_prefix("java.lang.").is_some_and(|class| class.starts_with(it))
    });
    !is_of_machine
        && classify(callee).is_none()
        && ambient_sources::classify(callee).is_none()
        && !chance::has_chance_order(callee)
}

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
            let is_harmless =
                |it: &Hazard| matches!(it, Hazard::Sized | Hazard::Digits | Hazard::IfFile);
            if classify(&target).is_some_and(|hazard| !is_harmless(&hazard)) {
                disarm(method, position, &target)?;
            }
            chance::probe_reference(method, position, &target)?;
        }
    }
    if burns_fuel && method.id.name != "<clinit>" { burn_fuel(method) } else { Ok(()) }
}

/// Whether a call of the method deals with files, the network, processes, a clock or chance.
pub fn reaches_outside(method: &MemberRef) -> bool {
    let is_inside = |it: &Hazard| {
        use Hazard::{Digits, IfFile, RawMemory, Reflects, Sized};
        matches!(it, Sized | Digits | Reflects | IfFile | RawMemory)
    };
    classify(method).is_some_and(|it| !is_inside(&it))
        || super::ambient_sources::classify(method).is_some()
}

fn reference_made_by(op: &Op, method: &Method, all: &[Bootstrap]) -> Result<Option<MemberRef>> {
    let &Op::Pooled { opcode: INVOKEDYNAMIC, index, .. } = op else { return Ok(None) };
    let &Constant::Pair(tag::INVOKE_DYNAMIC, number, _) = method.pool.get(index)? else {
        return Ok(None);
    };
    let Some(bootstrap) = all.get(usize::from(number)) else { return Ok(None) };
    referenced(bootstrap, method.pool, &["metafactory", "altMetafactory"])
}

/// A reference's operands cannot be checked, so it gives way to a function that refuses every call.
/// To refuse its making would spoil a class that only keeps it in a static table. The verifier
/// takes any object for an interface, so no cast is needed.
fn disarm(method: &mut Method, position: usize, target: &MemberRef) -> Result<()> {
    let name = method.string(&format!("{}.{}", target.owner, target.name))?;
    let disarmed =
        method.call(GUARD, "disarmed", &format!("({OBJECT}Ljava/lang/String;){OBJECT}"))?;
    method.edits.after(position, [name, disarmed]);
    Ok(())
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
        Hazard::RawMemory => return check_memory(method, position, callee, name),
        Hazard::Sized => return allocate(method, position),
        Hazard::Digits => return count_digits(method, position, callee),
        Hazard::Writes | Hazard::Temporary => return check_files(method, position, callee, name),
        Hazard::Reads => (GUARD, "reads"),
        Hazard::Reflects => (GUARD, "reflects"),
        Hazard::IfFile => (GUARD, "refuseFile"),
        Hazard::SetsProperty => (GRANTS, "setsProperty"),
    };
    // The check is given the first operand, which lies beneath the others.
    let has_receiver =
        method.code.ops()[position].opcode() != INVOKESTATIC && callee.name != "<init>";
    let parameters = descriptor::split(&callee.descriptor).0;
    let above = parameters.into_iter().skip(usize::from(!has_receiver));
    let check = method.call(check.0, check.1, CHECK)?;
    let touched = unless_overridden(method, position, callee, &name)?;
    beneath(method, position, above, [vec![Op::Plain(DUP)], touched, vec![name, check]].concat())
}

/// A subclass of `File` that answers a call itself is a stub, and touches nothing.
fn unless_overridden(
    method: &mut Method,
    position: usize,
    callee: &MemberRef,
    name: &Op,
) -> Result<Vec<Op>> {
    let is_virtual = method.code.ops()[position].opcode() == INVOKEVIRTUAL;
    if !is_virtual || callee.owner != "java.io.File" || !callee.descriptor.starts_with("()") {
        return Ok(Vec::new());
    }
    let touched =
        method.call(GUARD, "touched", &format!("({OBJECT}Ljava/lang/String;){OBJECT}"))?;
    Ok(vec![name.clone(), touched])
}

/// Each file among the operands must be one that may be changed.
fn check_files(method: &mut Method, position: usize, callee: &MemberRef, name: Op) -> Result<()> {
    let is_new = callee.name == "<init>";
    let has_receiver = method.code.ops()[position].opcode() != INVOKESTATIC && !is_new;
    let receiver = has_receiver.then_some("Ljava/io/File;");
    let operands =
        Vec::from_iter(receiver.into_iter().chain(descriptor::split(&callee.descriptor).0));
    let kinds = Vec::from_iter(operands.iter().map(|it| Kind::of(it)));
    let spill = Spill::new(&kinds, method.edits.fresh_locals(spill::slots(&kinds))?);
    let mut ops = Vec::from_iter(spill.store());
    for (index, (_, load)) in spill.loads().enumerate() {
        if is_file(operands[index]) || is_new && index == 0 {
            let is_source = callee.name == "copy" && index == 0;
            let (class, check) = if is_source { (GUARD, "reads") } else { (GRANTS, "writes") };
            ops.push(load);
            ops.extend(unless_overridden(method, position, callee, &name)?);
            ops.extend([name.clone(), method.call(class, check, CHECK)?]);
        }
    }
    if classify(callee) == Some(Hazard::Temporary) {
        ops.extend([name, method.call(GRANTS, "makesTemporary", "(Ljava/lang/String;)V")?]);
        let made = method.call(GRANTS, "made", &format!("({OBJECT})V"))?;
        method.edits.after(position, [Op::Plain(DUP), made]);
    }
    method.edits.before(position, ops.into_iter().chain(spill.restore()));
    Ok(())
}

fn check_memory(method: &mut Method, position: usize, callee: &MemberRef, name: Op) -> Result<()> {
    let (parameters, result) = descriptor::split(&callee.descriptor);
    let kinds = Vec::from_iter(parameters.iter().map(|it| Kind::of(it)));
    let spill = Spill::new(&kinds, method.edits.fresh_locals(spill::slots(&kinds))?);
    let loads = Vec::from_iter(spill.loads().map(|(_, load)| load));
    let (bases, bytes): (&[usize], _) = match (callee.name.as_str(), &loads[..]) {
        ("copyMemory", [_, _, _, _, bytes]) => (&[0, 2], vec![bytes.clone()]),
        ("setMemory", [_, _, bytes, _]) => (&[0], vec![bytes.clone()]),
        _ => {
            let width = match parameters.get(2).copied().unwrap_or(result) {
                "Z" | "B" => 1,
                "C" | "S" => 2,
                "J" | "D" => 8,
                _ => 4,
            };
            (&[0], vec![method.integer(width)?, Op::Plain(I2L)])
        }
    };
    let check = method.call(RAW_MEMORY, "touches", &format!("({OBJECT}JJLjava/lang/String;)V"))?;
    let mut ops = Vec::from_iter(spill.store());
    for &base in bases {
        ops.extend([&loads[base..base + 2], &bytes, &[name.clone(), check.clone()]].concat());
    }
    // The check takes six slots where the call's own operands took at least three.
    method.edits.need_stack(3);
    method.edits.before(position, ops.into_iter().chain(spill.restore()));
    Ok(())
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
