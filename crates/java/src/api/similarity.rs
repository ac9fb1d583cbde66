//! How alike two names or two bodies are, from 0 to 1, and the ranking of matches.

use std::collections::HashMap;
use std::hash::Hash;

use mendel_bytecode::{ClassInfo, Instruction, MethodInfo, Operand};

/// The opcodes of `iload`, `iload_0` and `aload_3`. Those before `iload` push constants.
const LOAD: u8 = 0x15;
const SHORT_LOAD: u8 = 0x1A;
const LAST_LOAD: u8 = 0x2D;

/// Below this a match is a guess, and no answer is better.
const LEAST_SCORE: f64 = 0.55;
/// Matches this near to the best one are for a person to choose from.
const CLOSE_CALL: f64 = 0.08;

/// A new element that a removed one may have become.
#[derive(Clone, Copy, Debug)]
pub struct Match<'a, T> {
    pub element: &'a T,
    pub score: f64,
    /// Whether its code is the old code, apart from the values of constants.
    pub has_same_code: bool,
}

/// The best match if it is good enough, followed by those that are nearly as good.
pub(super) fn best<'a, T>(matches: impl Iterator<Item = Match<'a, T>>) -> Vec<Match<'a, T>> {
    let mut ranked: Vec<_> = matches.collect();
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    let top = ranked.first().map_or(0.0, |best| best.score);
    ranked.retain(|other| top >= LEAST_SCORE && top - other.score < CLOSE_CALL);
    ranked
}

pub(super) fn of_names(a: &str, b: &str) -> f64 {
    strsim::sorensen_dice(&a.to_lowercase(), &b.to_lowercase())
}

/// The share of items that two bags have in common.
pub(super) fn of_bags<T: Eq + Hash>(a: &[T], b: &[T]) -> f64 {
    let mut left: HashMap<&T, usize> = HashMap::new();
    for item in a {
        *left.entry(item).or_default() += 1;
    }
    let mut shared = 0;
    for item in b {
        if let Some(count) = left.get_mut(item).filter(|count| **count > 0) {
            *count -= 1;
            shared += 1;
        }
    }
    if shared == 0 { 0.0 } else { 2.0 * shared as f64 / (a.len() + b.len()) as f64 }
}

/// Whether two bodies differ only in the values of their constants.
pub(super) fn is_same_code(a: &[String], b: &[String]) -> bool {
    let shape = |body: &[String]| {
        let mut features: Vec<String> =
            body.iter().filter(|feature| !feature.starts_with('=')).cloned().collect();
        features.sort();
        features
    };
    shape(a) == shape(b)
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
pub(super) fn loaded_slot(instruction: &Instruction) -> Option<i64> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bags_share_an_item_only_as_often_as_both_hold_it() {
        assert_eq!(of_bags(&[1, 1, 2], &[1, 3, 3]), 1.0 / 3.0);
        assert_eq!(of_bags::<u8>(&[], &[]), 0.0);
    }

    #[test]
    fn only_a_good_match_and_its_close_rivals_are_kept() {
        let kept = |scores: &[f64]| {
            best(scores.iter().map(|&score| Match { element: &(), score, has_same_code: false }))
                .len()
        };
        assert_eq!([kept(&[0.9, 0.6]), kept(&[0.85, 0.9, 0.2]), kept(&[0.5])], [1, 2, 0]);
    }
}
