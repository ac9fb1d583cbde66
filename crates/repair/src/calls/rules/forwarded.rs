//! The old member only forwarded to something that is still there, as deprecated ones do.

use mendel_java::sequence::{Kind, Term};
use mendel_java::value::Value;

use super::member::Plan;
use crate::calls::fix::{Footing, Offer};
use crate::calls::problem::Problem;

/// Dearer than a rename, since a renamed member may forward in the same way.
const COST: f64 = 0.1;

pub fn plan(problem: &Problem) -> Option<Plan> {
    let (diff, old) = (&problem.world.diff, problem.old);
    let value = match old.kind {
        Kind::Read if old.is_static() => diff.old.initial_values(old).pop()?,
        _ => diff.old.body(old).only_expression()?.clone(),
    };
    let only_calls_super =
        old.kind == Kind::Constructor && value.operation().is_none_or(|it| it.owner != old.owner);
    if only_calls_super || diff.survivor(old, problem.class).is_some_and(|it| problem.can_use(&it))
    {
        return None;
    }
    let term = diff.new_term(&problem.resolved(&value))?;
    // With the old logic in it, a test would check its own copy.
    let is_logic = |part: &Term| matches!(part, Term::Operator(sign, operands) if *sign != "!" && operands.last() != Some(&Term::Literal(Value::Null)));
    let call = term.parts().find(|part| !matches!(part, Term::Operator(..)))?;
    let ends_in_main = call.operation().is_some_and(|it| diff.new.class(&it.owner).is_some());
    let is_faithful =
        ends_in_main && !term.parts().any(is_logic) && problem.dropped(&term).is_empty();
    let is_alias = term.operands().iter().all(|operand| operand.slot().is_some());
    let offer = Offer::new(term, if is_alias { COST / 2.0 } else { COST }, Footing::Certain);
    (is_faithful && problem.can_write(&offer.term))
        .then(|| Plan::new(offer, "the old member did just that"))
}
