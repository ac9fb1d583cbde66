//! A hash of what a method's code does, blind to lines and to the numbers that javac hands out.

use std::hash::{DefaultHasher, Hash, Hasher};

use mendel_bytecode::opcode::{GETSTATIC, LOOKUPSWITCH, TABLESWITCH};
use mendel_bytecode::{MemberRef, MethodInfo, Operand, descriptor};
use mendel_java::api::access::{STATIC, SYNTHETIC};

use super::naming::{Keys, is_lambda};
use super::program::Program;

const SYNCHRONIZED: u16 = 0x0020;
/// Accessors call no other accessors, except in a damaged file.
const DEEPEST_ACCESSOR: usize = 2;

/// The bodies of the method's lambdas do not count; they have fingerprints of their own.
pub fn fingerprint(program: &Program, keys: &Keys, method: &MethodInfo) -> u64 {
    let mut printer = Printer { program, keys, hasher: DefaultHasher::new() };
    (method.access & (STATIC | SYNCHRONIZED)).hash(&mut printer.hasher);
    printer.types(&method.descriptor);
    printer.code(method, 0);
    printer.hasher.finish()
}

struct Printer<'a> {
    program: &'a Program,
    keys: &'a Keys,
    hasher: DefaultHasher,
}

impl Printer<'_> {
    fn code(&mut self, method: &MethodInfo, depth: usize) {
        method.catches.hash(&mut self.hasher);
        let mut switches_on_enum = false;
        for instruction in &method.instructions {
            let is_switch = matches!(instruction.opcode, TABLESWITCH | LOOKUPSWITCH);
            match &instruction.operand {
                // The keys of such a switch are numbered through the file.
                Operand::Constant(cases) if is_switch && std::mem::take(&mut switches_on_enum) => {
                    let targets = cases.split(", ").filter_map(|case| case.split(": ").nth(1));
                    std::collections::BTreeSet::from_iter(targets).hash(&mut self.hasher);
                    continue;
                }
                Operand::Member(table)
                    if instruction.opcode == GETSTATIC && table.name.starts_with("$SwitchMap$") =>
                {
                    switches_on_enum = true;
                }
                operand => self.operand(operand, depth),
            }
            instruction.opcode.hash(&mut self.hasher);
        }
    }

    fn operand(&mut self, operand: &Operand, depth: usize) {
        match operand {
            Operand::Class(name) => self.keys.class(name).hash(&mut self.hasher),
            Operand::Member(member) => self.member(member, depth),
            Operand::Dynamic { name, descriptor, arguments } => {
                name.hash(&mut self.hasher);
                self.types(descriptor);
                arguments.iter().for_each(|argument| self.operand(argument, depth));
            }
            plain => plain.hash(&mut self.hasher),
        }
    }

    fn member(&mut self, member: &MemberRef, depth: usize) {
        let target = self.program.resolve(member).map(|(_, method)| method);
        match target.filter(|method| method.access & SYNTHETIC != 0) {
            Some(lambda) if is_lambda(lambda) => {}
            Some(accessor) if depth < DEEPEST_ACCESSOR => self.code(accessor, depth + 1),
            _ => {
                (self.keys.class(&member.owner), &member.name).hash(&mut self.hasher);
                self.types(&member.descriptor);
            }
        }
    }

    fn types(&mut self, descriptor: &str) {
        if !descriptor.contains('$') {
            return descriptor.hash(&mut self.hasher);
        }
        for name in
            descriptor::parameters(descriptor).into_iter().chain([descriptor::result(descriptor)])
        {
            self.keys.class(&name).hash(&mut self.hasher);
        }
    }
}
