//! Sequences that compilers emit for one construct of the source.

use super::instruction::{Instruction, Switch};
use crate::expr::{Relation, Text};
use crate::memory::Concrete;

pub(super) fn recognize(code: &mut [Instruction]) {
    for position in 0..code.len() {
        let is_made_up = is_made_up(code, position);
        let found = string_labels(code, position).unwrap_or_default();
        match &mut code[position] {
            Instruction::Push { is_literal, .. } => *is_literal &= !is_made_up,
            Instruction::Switch(switch) => switch.labels = found,
            _ => {}
        }
    }
}

/// Whether the constant here is the length or an index of `{a, b}`, or the outcome of `a < b`.
fn is_made_up(code: &[Instruction], position: usize) -> bool {
    use Instruction::{ArrayStore, Duplicate, Goto, NewArray, Push};
    let (before, after) = code.split_at(position);
    let is_outcome = |code: &[Instruction]| {
        matches!(
            code,
            [
                Push { value: Concrete::Int(1), .. },
                Goto(_),
                Push { value: Concrete::Int(0), .. },
                ..
            ]
        )
    };
    matches!(after, [_, NewArray { .. }, Duplicate { .. }, ..])
        || matches!(after, [Push { value: Concrete::Int(0), .. }, NewArray { .. }, ..])
        || matches!(before, [.., NewArray { .. } | ArrayStore { .. }, Duplicate { .. }])
        || is_outcome(after)
        || position.checked_sub(2).is_some_and(|start| is_outcome(&code[start..]))
}

/// A switch on strings is one on the hash code, whose arms test the labels of that hash in turn.
fn string_labels(code: &[Instruction], position: usize) -> Option<Vec<(Text, usize)>> {
    let Instruction::Switch(switch) = &code[position] else { return None };
    let Switch { cases, default, .. } = &**switch;
    let mut labels = Vec::new();
    for &(_, target) in cases.iter().filter(|(_, target)| target != default) {
        let (first, mut next) = label_test(code, target)?;
        labels.push((first.clone(), target));
        while let Some((label, after)) = label_test(code, next).filter(|it| it.1 > next) {
            labels.push((label.clone(), target));
            next = after;
        }
    }
    Some(labels)
}

/// The label that the code here compares with, and where it goes if that differs.
fn label_test(code: &[Instruction], position: usize) -> Option<(&Text, usize)> {
    use Instruction::{IfZero, Invoke, Load, PushText};
    match code.get(position..)? {
        [Load(_), PushText(label), Invoke(callee), IfZero(Relation::Eq, next), ..] => {
            (callee.member.name == "equals").then_some((label, *next))
        }
        _ => None,
    }
}
