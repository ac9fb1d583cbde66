//! The code that each branch of a method decides on, and what that code writes.

use std::collections::BTreeSet;

use mendel_bytecode::{MemberRef, post_dominators};
use rustc_hash::FxHashMap;

use super::Instruction;
use crate::expr::Op;

#[derive(Debug, Default)]
pub(crate) struct Region {
    /// Where the branch's ways meet again, leaving out those that throw. That may be past the end.
    pub join: usize,
    pub locals: BTreeSet<u16>,
    /// The locals that it reads, whose objects it may therefore change.
    pub read: BTreeSet<u16>,
    pub statics: Vec<MemberRef>,
    /// If the branch is a loop's condition, the position at which the loop goes on.
    pub next_turn: Option<usize>,
    pub counters: Vec<Counter>,
}

/// A variable to which a loop adds constants.
#[derive(Debug)]
pub(crate) struct Counter {
    pub variable: Variable,
    /// What each turn adds, if all add the same.
    pub step: Option<i64>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Variable {
    Local(u16),
    /// A field of the method's receiver.
    Field(MemberRef),
}

/// Exceptions are left out. The position after the last stands for returning.
pub(crate) fn successors(code: &[Instruction], position: usize) -> Vec<usize> {
    use Instruction as I;
    match &code[position] {
        I::IfZero(_, target)
        | I::IfInts(_, target)
        | I::IfSame { target, .. }
        | I::IfNull { target, .. } => vec![position + 1, *target],
        I::Goto(target) => vec![*target],
        I::Switch(switch) => {
            let targets = switch.cases.iter().map(|case| case.1).chain([switch.default]);
            Vec::from_iter(BTreeSet::from_iter(targets))
        }
        I::Return { .. } | I::EndSubroutine(_) => vec![code.len()],
        I::Throw => Vec::new(),
        _ => vec![position + 1],
    }
}

/// By the positions of the branches and switches.
pub(super) fn regions(code: &[Instruction]) -> FxHashMap<usize, Region> {
    let nexts = Vec::from_iter((0..code.len()).map(|position| successors(code, position)));
    let after = post_dominators(&nexts);
    let region = |branch: usize| {
        let join = after[branch].unwrap_or(code.len());
        let reached = |start: usize| {
            let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
            while let Some(at) = pending.pop() {
                if at != join && at < code.len() && seen.insert(at) && at != branch {
                    pending.extend(&nexts[at]);
                }
            }
            seen
        };
        let ways = Vec::from_iter(nexts[branch].iter().map(|&next| (next, reached(next))));
        let inside = BTreeSet::from_iter(ways.iter().flat_map(|way| &way.1).copied());
        let mut region = Region { join, ..Region::default() };
        for &at in &inside {
            region.locals.extend(code[at].written_local());
            match &code[at] {
                Instruction::PutStatic(field) => region.statics.push((**field).clone()),
                Instruction::Load(slot) => drop(region.read.insert(*slot)),
                _ => {}
            }
        }
        let turning = Vec::from_iter(ways.iter().filter(|way| way.1.contains(&branch)));
        if let ([(next, turn)], 2) = (&turning[..], ways.len()) {
            let always = std::iter::successors(Some(*next), |&at| {
                after.get(at).copied()?.filter(|&it| it != at)
            });
            let always = BTreeSet::from_iter(always.take_while(|&at| at != branch));
            region.next_turn = Some(*next);
            region.counters = counters(code, turn, &always);
        }
        (branch, region)
    };
    (0..code.len()).filter(|&position| nexts[position].len() > 1).map(region).collect()
}

/// `turn` has the positions of a loop, and `always` those that every turn passes.
fn counters(
    code: &[Instruction],
    turn: &BTreeSet<usize>,
    always: &BTreeSet<usize>,
) -> Vec<Counter> {
    let mut counters: Vec<Counter> = Vec::new();
    for &at in turn {
        let Some((variable, step)) = increment(&code[..=at]) else { continue };
        let step = always.contains(&at).then_some(step);
        match counters.iter_mut().find(|it| it.variable == variable) {
            Some(known) => known.step = known.step.zip(step).map(|(a, b)| a.wrapping_add(b)),
            None => counters.push(Counter { variable, step }),
        }
    }
    let is_assigned = |counter: &Counter| {
        turn.iter().filter(|&&at| increment(&code[..=at]).is_none()).any(|&at| {
            match (&counter.variable, &code[at]) {
                (Variable::Local(slot), other) => other.written_local() == Some(*slot),
                (Variable::Field(field), Instruction::PutField(other)) => *field == **other,
                _ => false,
            }
        })
    };
    counters.retain(|counter| !is_assigned(counter));
    counters
}

/// What the last of these instructions adds to a variable.
fn increment(code: &[Instruction]) -> Option<(Variable, i64)> {
    use Instruction::{Binary, Duplicate, GetField, Increment, Load, Push, PutField, Store};
    let (variable, value, op) = match code {
        [.., Increment { slot, by }] => return Some((Variable::Local(*slot), (*by).into())),
        [.., Load(read), Push { value, .. }, Binary(op), Store(slot)] if read == slot => {
            (Variable::Local(*slot), value, op)
        }
        [
            ..,
            Load(0),
            Duplicate { .. } | Load(0),
            GetField(read),
            Push { value, .. },
            Binary(op),
            PutField(field),
        ] if read == field => (Variable::Field((**field).clone()), value, op),
        _ => return None,
    };
    let value = value.as_primitive()?.as_integer()?;
    match op {
        Op::Add => Some((variable, value)),
        Op::Sub => Some((variable, value.wrapping_neg())),
        _ => None,
    }
}
