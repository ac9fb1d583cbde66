//! Which of a method's variables have to do with each other: those that meet in a statement,
//! directly or through locals. An invariant between any others would be a coincidence.

use std::collections::{BTreeSet, HashMap, HashSet};

use mendel_bytecode::opcode::*;
use mendel_bytecode::{Instruction, MemberRef, MethodInfo, Operand, descriptor};
use mendel_java::api::access::STATIC;

use super::catalog::{Catalog, RoutineId};
use super::naming::handles;
use super::program::{Class, Program};
use crate::sides::Rev;

/// So many of a class's own methods are followed to see which fields a call touches.
const MOST_CALLEES: usize = 24;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mention {
    Parameter(usize),
    /// Of the receiver's class, by name.
    Field(String),
    Result,
    Local(Rev, i64),
}

/// Over both sides, so that a field which is no longer touched still shows.
#[derive(Default)]
pub struct Flow {
    groups: HashMap<Mention, usize>,
    written: HashSet<String>,
}

impl Flow {
    pub fn of(catalog: &Catalog, id: RoutineId) -> Self {
        let mut flow = Self::default();
        for rev in Rev::BOTH {
            if let Some((class, method)) = catalog.version(id, rev) {
                flow.read(&catalog.programs[rev], class, method, rev);
            }
        }
        flow
    }

    pub fn touches(&self, field: &str) -> bool {
        self.groups.contains_key(&Mention::Field(field.to_owned()))
    }

    pub fn assigns(&self, field: &str) -> bool {
        self.written.contains(field)
    }

    pub fn relates(&self, a: &Mention, b: &Mention) -> bool {
        a == b || self.groups.get(a).is_some_and(|group| self.groups.get(b) == Some(group))
    }

    fn read(&mut self, program: &Program, class: &Class, method: &MethodInfo, rev: Rev) {
        let mut slots = HashMap::new();
        let mut next = i64::from(method.access & STATIC == 0);
        for (position, parameter) in descriptor::split(&method.descriptor).0.into_iter().enumerate()
        {
            slots.insert(next, Mention::Parameter(position));
            next += if matches!(parameter, "J" | "D") { 2 } else { 1 };
        }
        for statement in method.instructions.split_inclusive(ends_statement) {
            let mut mentions = BTreeSet::new();
            for instruction in statement {
                let slot =
                    local(instruction).filter(|&slot| slot > 0 || method.access & STATIC != 0);
                mentions.extend(
                    slot.map(|slot| slots.get(&slot).cloned().unwrap_or(Mention::Local(rev, slot))),
                );
                mentions.extend(
                    matches!(instruction.opcode, IRETURN..=ARETURN).then_some(Mention::Result),
                );
                self.add_fields(program, class, instruction, &mut mentions, &mut Vec::new());
            }
            self.join(mentions);
        }
    }

    fn add_fields<'a>(
        &mut self,
        program: &'a Program,
        class: &Class,
        instruction: &'a Instruction,
        mentions: &mut BTreeSet<Mention>,
        followed: &mut Vec<&'a MemberRef>,
    ) {
        let direct =
            if let Operand::Member(member) = &instruction.operand { Some(member) } else { None };
        let is_own = |member: &&MemberRef| {
            program.lineage(&class.info.name).any(|it| it.info.name == member.owner)
        };
        for member in direct.into_iter().chain(handles(&instruction.operand)).filter(is_own) {
            if matches!(instruction.opcode, GETSTATIC..=PUTFIELD) {
                mentions.insert(Mention::Field(member.name.clone()));
                self.written.extend(
                    matches!(instruction.opcode, PUTFIELD | PUTSTATIC).then(|| member.name.clone()),
                );
            } else if followed.len() < MOST_CALLEES && !followed.contains(&member) {
                followed.push(member);
                for inner in
                    program.resolve(member).into_iter().flat_map(|(_, it)| &it.instructions)
                {
                    self.add_fields(program, class, inner, mentions, followed);
                }
            }
        }
    }

    fn join(&mut self, mentions: BTreeSet<Mention>) {
        let known: HashSet<usize> =
            mentions.iter().filter_map(|it| self.groups.get(it).copied()).collect();
        let group = known.iter().min().copied().unwrap_or(self.groups.len());
        self.groups.values_mut().filter(|it| known.contains(it)).for_each(|it| *it = group);
        self.groups.extend(mentions.into_iter().map(|mention| (mention, group)));
    }
}

/// A branch does not: what decides between two values has to do with where they go.
fn ends_statement(instruction: &Instruction) -> bool {
    let is_void_call = matches!(&instruction.operand, Operand::Member(it) if it.descriptor.ends_with(")V") && it.name != "<init>");
    is_void_call
        || matches!(instruction.opcode, ISTORE..=POP2 | IINC | IRETURN..=RETURN | PUTSTATIC | PUTFIELD | ATHROW)
}

fn local(instruction: &Instruction) -> Option<i64> {
    match (instruction.opcode, &instruction.operand) {
        (IINC, Operand::Constant(text)) => text.split(' ').next()?.parse().ok(),
        _ => Some(instruction.local()?.1),
    }
}
