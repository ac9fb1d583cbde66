//! The places in the code that could give a field another value, or other content.

use mendel_bytecode::opcode::*;
use mendel_bytecode::{Instruction, MemberRef, MethodInfo, Operand};
use mendel_symbolic::memory::Concrete;

use super::codebase::{Codebase, signature};

const WRITERS_NAMED: usize = 3;
/// How the names of the JDK's methods begin that fill or empty their receivers.
const CHANGES: &str = "add put set remove clear push pop poll offer append insert delete compute merge retain increment decrement getAnd compareAnd";

pub(super) struct Writer<'a> {
    pub id: MemberRef,
    pub position: usize,
    method: &'a MethodInfo,
}

impl Writer<'_> {
    /// Whether it can only store what the field holds already. With `is_null_test`, all objects are alike.
    pub fn keeps(&self, value: Concrete, is_null_test: bool) -> bool {
        let code = &self.method.instructions[..self.position];
        let code = code.split_last().filter(|it| it.0.opcode == CHECKCAST).map_or(code, |it| it.1);
        let Some(source) = code.last() else { return false };
        // Where a jump joins, the last instruction is only one side of a choice.
        let joins = |(at, it): (usize, &Instruction)| {
            it.opcode == GOTO
                && matches!(it.operand, Operand::Number(by) if (code.len()..=self.position).contains(&at.wrapping_add_signed(by as isize)))
        };
        if self.method.instructions.iter().enumerate().any(joins) {
            return false;
        }
        let is_object = is_null_test && value != Concrete::Null;
        match (source.opcode, &source.operand) {
            (ACONST_NULL, _) => value == Concrete::Null,
            (ICONST_M1..=ICONST_5, _) => {
                value == Concrete::Int(i32::from(source.opcode) - i32::from(ICONST_0))
            }
            (BIPUSH | SIPUSH, &Operand::Number(number)) => value == Concrete::Int(number as i32),
            (NEWARRAY | ANEWARRAY | MULTIANEWARRAY | LDC, _) => is_object,
            (INVOKESPECIAL | INVOKESTATIC, Operand::Member(it)) => {
                is_object && matches!(&*it.name, "<init>" | "requireNonNull")
            }
            _ => false,
        }
    }
}

/// Among the classes that have been read. With `content`, also where what the field holds is changed.
pub(super) fn writers<'a>(code: &'a Codebase, field: &MemberRef, content: bool) -> Vec<Writer<'a>> {
    let is_field =
        |it: &MemberRef| it.name == field.name && code.api.extends(&it.owner, &field.owner);
    let is_change = |it: &Instruction| match (it.opcode, &it.operand) {
        (IASTORE..=SASTORE, _) => field.descriptor.starts_with('['),
        (INVOKEVIRTUAL | INVOKEINTERFACE, Operand::Member(callee)) => {
            field.descriptor.contains(&callee.owner.replace('.', "/"))
                && CHANGES.split(' ').any(|it| callee.name.starts_with(it))
        }
        _ => false,
    };
    let mut writers = Vec::new();
    for (class, method) in
        code.api.classes().flat_map(|class| class.methods.iter().map(move |it| (class, it)))
    {
        for (position, instruction) in method.instructions.iter().enumerate() {
            let mut rest_of_line =
                method.instructions[position..].iter().take_while(|it| it.line == instruction.line);
            let writes = match (instruction.opcode, &instruction.operand) {
                (PUTFIELD | PUTSTATIC, Operand::Member(it)) => is_field(it),
                (GETFIELD | GETSTATIC, Operand::Member(it)) => {
                    content && is_field(it) && rest_of_line.any(is_change)
                }
                _ => false,
            };
            if writes {
                let (name, descriptor) = (method.name.clone(), method.descriptor.clone());
                writers.push(Writer {
                    id: MemberRef { owner: class.name.clone(), name, descriptor },
                    position,
                    method,
                });
            }
        }
    }
    writers.sort_by_key(|it| it.id.name.starts_with('<'));
    writers
}

/// `post(int), signOff(String)`.
pub(super) fn names(writers: &[Writer]) -> String {
    let mut names = Vec::from_iter(writers.iter().map(|it| signature(&it.id)));
    names.dedup();
    match names.len().saturating_sub(WRITERS_NAMED) {
        0 => names.join(", "),
        more => format!("{} and {more} more", names[..WRITERS_NAMED].join(", ")),
    }
}
