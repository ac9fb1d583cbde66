//! Takes sequences from one catalogue to another, since new help renumbers the calls and types.

use std::collections::HashMap;

use crate::catalogue::{Call, CallId, Catalogue, TypeId};
use crate::sequence::{Expr, Sequence};

/// A sequence is cut where it needs something that the new catalogue lacks.
pub(super) fn carry(sequences: Vec<Sequence>, old: &Catalogue, new: &Catalogue) -> Vec<Sequence> {
    let known = new.types.iter().enumerate().map(|(index, it)| (&it.of, TypeId(index as u16)));
    let known: HashMap<_, _> = known.collect();
    let types = Vec::from_iter(old.types.iter().map(|it| known.get(&it.of).copied()));
    let of = |id: &TypeId| types[usize::from(id.0)];

    let known = new.calls.iter().enumerate();
    let known = known
        .map(|(index, it)| ((it.member(), it.operands.clone(), it.result), CallId(index as u16)));
    let known: HashMap<_, _> = known.collect();
    let successor = |call: &Call| {
        let operands = call.operands.iter().map(of).collect::<Option<_>>()?;
        known.get(&(call.member(), operands, of(&call.result)?)).copied()
    };
    let calls = Vec::from_iter(old.calls.iter().map(successor));

    let carried = |sequence: Sequence| {
        let statements = sequence.statements.into_iter().map_while(|mut statement| {
            let mut is_whole = true;
            statement.expr.visit_mut(&mut |part| {
                is_whole &= match part {
                    Expr::Class(id) | Expr::Array(id, _) | Expr::Lambda(id, ..) => {
                        of(id).map(|it| *id = it).is_some()
                    }
                    Expr::Call(id, _) => calls[usize::from(id.0)].map(|it| *id = it).is_some(),
                    _ => true,
                }
            });
            statement.of = of(&statement.of)?;
            is_whole.then_some(statement)
        });
        Sequence { statements: statements.collect() }
    };
    sequences.into_iter().map(carried).filter(|it| !it.is_empty()).collect()
}
