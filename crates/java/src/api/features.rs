//! What code does, reduced to bags and sets that can be compared between two builds.

use std::collections::{BTreeSet, HashMap};

use mendel_bytecode::{ClassInfo, Instruction, MethodInfo, Operand};

use crate::names::simple_name;

/// The opcodes of `iload`, `iload_0` and `aload_3`. Those before `iload` push constants.
const LOAD: u8 = 0x15;
const SHORT_LOAD: u8 = 0x1A;
const LAST_LOAD: u8 = 0x2D;

/// The names and constants that some code uses.
pub type Vocabulary = BTreeSet<String>;

pub fn vocabulary<'a>(code: impl IntoIterator<Item = &'a Instruction>) -> Vocabulary {
    code.into_iter()
        .flat_map(|instruction| words(instruction.opcode, &instruction.operand))
        .collect()
}

fn words(opcode: u8, operand: &Operand) -> Vec<String> {
    match operand {
        Operand::Member(member) if member.name == "<init>" || member.name.contains('$') => {
            Vec::new()
        }
        Operand::Member(member) => vec![member.name.clone()],
        Operand::Constant(text) if opcode < LOAD && !text.starts_with('(') => vec![text.clone()],
        Operand::Number(value) if opcode < LOAD => vec![value.to_string()],
        Operand::Class(class) => vec![simple_name(class).into()],
        Operand::Dynamic { arguments, .. } => {
            arguments.iter().flat_map(|it| words(0, it)).collect()
        }
        _ => Vec::new(),
    }
}

/// What a method does, as a bag: the members, constants and operators that it and its lambdas
/// use, and each pair of those that follow one another. In a pair all constants are alike, so a
/// changed number counts for less than a changed formula. Fields go by their `renamed` names.
pub(super) fn body(
    class: &ClassInfo,
    method: &MethodInfo,
    renamed: &HashMap<&str, &str>,
) -> Vec<String> {
    let lambda = format!("lambda${}$", method.name);
    let lambdas = class.methods.iter().filter(|other| other.name.starts_with(&lambda));
    let instructions = std::iter::once(method).chain(lambdas).flat_map(|code| &code.instructions);
    let features: Vec<String> = instructions
        .filter_map(|instruction| feature(instruction.opcode, &instruction.operand, method))
        .map(|name| renamed.get(name.as_str()).map(|new| new.to_string()).unwrap_or(name))
        .collect();
    let blurred: Vec<&str> = features
        .iter()
        .map(|feature| if feature.starts_with('=') { "=" } else { feature })
        .collect();
    let pairs: Vec<String> =
        blurred.windows(2).map(|pair| format!("({} {})", pair[0], pair[1])).collect();
    [features, pairs].concat()
}

/// The local variable that the instruction loads, if it is a load.
pub(crate) fn loaded_slot(instruction: &Instruction) -> Option<i64> {
    match (instruction.opcode, &instruction.operand) {
        (LOAD..=LAST_LOAD, Operand::Number(slot)) => Some(*slot),
        (opcode @ SHORT_LOAD..=LAST_LOAD, _) => Some(i64::from((opcode - SHORT_LOAD) % 4)),
        _ => None,
    }
}

/// A constant starts with `=`. Loads, stores and returns give nothing: every method has them.
fn feature(opcode: u8, operand: &Operand, method: &MethodInfo) -> Option<String> {
    let is_plumbing =
        matches!(opcode, LOAD..=LAST_LOAD | 0x36..=0x4E | 0x57..=0x5F | 0xA7 | 0xAC..=0xB1);
    Some(match operand {
        _ if is_plumbing => return None,
        Operand::Member(member)
            if member.owner == "java.lang.Object" && member.name == "<init>" =>
        {
            return None;
        }
        Operand::Member(member) if member.name.starts_with("lambda$") => "lambda".into(),
        Operand::Member(member)
            if member.name == method.name && member.descriptor == method.descriptor =>
        {
            "self".into()
        }
        Operand::Member(member) => member.name.clone(),
        Operand::Constant(text) => format!("={text}"),
        Operand::Dynamic { name, arguments, .. } => {
            let constants = arguments.iter().filter_map(|argument| feature(0, argument, method));
            std::iter::once(name.clone()).chain(constants).collect()
        }
        _ if (1..LOAD).contains(&opcode) => format!("={opcode} {operand:?}"),
        _ => format!("op{opcode}"),
    })
}
