//! The ways out of a branch or switch, each with what must hold to take it.

use super::state::State;
use crate::expr::{Expr, Exprs, Relation};
use crate::program::Instruction;

/// Takes the operands off the stack. There are no ways if the instruction is no branch.
pub(super) fn ways(
    exprs: &mut Exprs,
    state: &mut State,
    instruction: &Instruction,
    position: usize,
) -> Option<Vec<(usize, Expr)>> {
    use Instruction as I;
    let sameness = |jumps_if| if jumps_if { Relation::Eq } else { Relation::Ne };
    let (relation, count, target) = match *instruction {
        I::IfZero(relation, target) => (relation, 1, target),
        I::IfInts(relation, target) => (relation, 2, target),
        I::IfNull { jumps_if, target } => (sameness(jumps_if), 1, target),
        I::IfSame { jumps_if, target } => (sameness(jumps_if), 2, target),
        I::Switch(ref switch) => {
            let (selector, mut ways) = (state.stack.pop()?, Vec::new());
            for &(key, target) in switch.cases.iter().filter(|case| case.1 != switch.default) {
                let key = exprs.constant(key);
                ways.push((target, exprs.relate(Relation::Eq, selector, key)?));
            }
            let misses = Vec::from_iter(ways.iter().map(|way| exprs.not(way.1)));
            ways.push((switch.default, exprs.all(misses)?));
            return Some(ways);
        }
        _ => return Some(Vec::new()),
    };
    let operands = state.pop(count)?;
    let second = operands.get(1).copied().unwrap_or_else(|| exprs.constant(0));
    let jumps = exprs.relate(relation, operands[0], second)?;
    Some(vec![(position + 1, exprs.not(jumps)), (target, jumps)])
}
