//! Which goals of a class are worth reaching on the way to its changed methods.

use std::collections::BTreeSet;

use mendel_bytecode::opcode::{PUTFIELD, PUTSTATIC};
use mendel_bytecode::{ClassInfo, Instruction, MethodInfo, Operand};

use super::pool::Pool;
use crate::subject::Subject;

/// For each goal, whether it lies in a changed method or in one that leads there. If the calls do
/// not tell where the change will show, all do.
pub(super) fn leading_to(subject: &Subject, pool: &Pool) -> Vec<bool> {
    let changed = subject.goals.iter().zip(&pool.methods).filter(|it| it.1.is_some());
    let changed = Vec::from_iter(changed.map(|it| it.0));
    let classes =
        Vec::from_iter(subject.classes.iter().filter_map(|it| ClassInfo::read(&it.bytes).ok()));
    let methods = Vec::from_iter(classes.iter().flat_map(|it| &it.methods));
    let own = BTreeSet::from_iter(changed.iter().map(|it| it.method.name.as_str()));
    // What a setter does shows only in the methods that run after it.
    let is_setter = changed.iter().all(|goal| goal.edge.is_none())
        && methods.iter().any(|it| own.contains(&*it.name) && writes_field(it));
    let names = with_callers(own, &methods);
    let is_hidden = methods.iter().flat_map(|it| &it.instructions).any(|it| refers_to(it, &names));
    let is_wanted = |name: &str| is_setter || is_hidden || names.contains(name);
    subject.goals.iter().map(|goal| is_wanted(&goal.method.name)).collect()
}

fn writes_field(method: &MethodInfo) -> bool {
    method.instructions.iter().any(|it| matches!(it.opcode, PUTFIELD | PUTSTATIC))
}

fn with_callers<'a>(mut names: BTreeSet<&'a str>, methods: &[&'a MethodInfo]) -> BTreeSet<&'a str> {
    loop {
        let calls_one = |it: &Instruction| match &it.operand {
            Operand::Member(it) => names.contains(&*it.name) && !it.owner.starts_with("java."),
            _ => false,
        };
        let others = methods.iter().filter(|it| !names.contains(&*it.name));
        let callers = Vec::from_iter(others.filter(|it| it.instructions.iter().any(calls_one)));
        if callers.is_empty() {
            return names;
        }
        names.extend(callers.into_iter().map(|it| it.name.as_str()));
    }
}

/// Whether it makes a lambda or a method reference of one of these, which anything may then call.
fn refers_to(instruction: &Instruction, names: &BTreeSet<&str>) -> bool {
    let Operand::Dynamic { arguments, .. } = &instruction.operand else { return false };
    arguments.iter().any(|it| matches!(it, Operand::Member(it) if names.contains(&*it.name)))
}
