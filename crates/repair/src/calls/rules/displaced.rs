//! A method's name now gives another result, and a new method does what it used to do.

use std::sync::Arc;

use mendel_java::sequence::{Kind, Operation, Term};

use super::member::Plan;
use crate::calls::fix::{Footing, Offer};
use crate::calls::problem::Problem;

/// Cheaper than an accessor that turns the new result back, which would copy the new method.
const COST: f64 = 0.03;

pub fn plans(problem: &Problem) -> Vec<Plan> {
    let (diff, old, api) = (&problem.world.diff, problem.old, problem.api());
    let was = diff.new_name(&old.erased_result());
    let namesake = diff.survivor(old, problem.class);
    let Some(namesake) = namesake.filter(|it| !api.fits(&it.result, &problem.result())) else {
        return Vec::new();
    };
    let passes_all_on = |term: &Term| {
        term.operation() == Some(&namesake) && term.operands().iter().all(|it| it.slot().is_some())
    };
    // With an argument of its own, the call on the namesake's result would add a meaning.
    let only_finishes = |term: &Term| matches!(term.operands(), [only] if passes_all_on(only));
    let does_old_work = |new: &&Arc<Operation>| {
        new.kind == Kind::Method
            && new.is_static() == old.is_static()
            && new.erased_result() == was
            && diff.has_same_parameters(old, new)
            && diff.is_added(new)
            && problem.can_use(new)
            && api.body(new).only_expression().is_some_and(only_finishes)
    };
    let members = api.members(&problem.home());
    let heirs = Vec::from_iter(members.iter().filter(does_old_work));
    let [heir] = heirs[..] else { return Vec::new() };
    let plan = |call: Offer| {
        let call = Offer { cost: call.cost + COST, footing: Footing::Guess, ..call };
        Plan::new(call, "it has the old signature, and finishes what the old name now gives")
    };
    problem.calls_of(heir).into_iter().take(1).map(plan).collect()
}
