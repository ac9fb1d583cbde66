//! A field or constructor was hidden, or a constant and a factory took each other's place.

use std::sync::Arc;

use mendel_java::api::Api;
use mendel_java::sequence::{Kind, Operation, Slot, Term};

use super::member::Plan;
use crate::calls::fix::{Footing, Offer};
use crate::calls::problem::Problem;

/// The accessors, factories and constants that do nothing but lead to a hidden member.
pub fn ways_to(problem: &Problem, hidden: &Arc<Operation>) -> Vec<Arc<Operation>> {
    let api = problem.api();
    let is_plain_use = |term: &Term| {
        term.operation() == Some(hidden) && term.operands().iter().all(|it| it.slot().is_some())
    };
    let passes_on = |term: &Term| {
        term.operation() == Some(hidden)
            && term.operands().iter().all(|it| it.slot().is_some() || it.is_closed())
    };
    let leads_there = |other: &Arc<Operation>| match (hidden.kind, other.kind) {
        (Kind::Write, Kind::Method) => {
            other.parameters.len() == 1 && api.fields_fed_by(other, 0).contains(&hidden.name)
        }
        (Kind::Read, Kind::Method) => {
            // A getter may hand out a copy or a view.
            let reads = |result: &Term| {
                is_plain_use(result)
                    || (result.operands().len() == 1 && result.arguments().iter().any(is_plain_use))
            };
            other.parameters.is_empty() && api.body(other).results.iter().any(reads)
        }
        (Kind::Constructor | Kind::Method, Kind::Method) => {
            let results = &api.body(other).results;
            !results.is_empty()
                && results.iter().all(|it| passes_on(it) || holds_only(problem, it, &is_plain_use))
        }
        (Kind::Constructor, Kind::Read) => {
            other.is_static() && holds_only(problem, &Term::apply(other, []), &is_plain_use)
        }
        _ => false,
    };
    api.members(&hidden.owner)
        .into_iter()
        .filter(|it| problem.can_use(it) && leads_there(it))
        .collect()
}

/// Whether the term reads a static field whose value is of this kind.
fn holds_only(problem: &Problem, term: &Term, is_it: &dyn Fn(&Term) -> bool) -> bool {
    let field = term.operation().filter(|it| it.kind == Kind::Read && it.is_static());
    field.is_some_and(|field| problem.api().initial_values(field).iter().any(is_it))
}

/// New constants and methods without parameters that give what the old one gave.
pub fn same_value(problem: &Problem) -> Vec<Plan> {
    let (diff, old) = (&problem.world.diff, problem.old);
    let value = |api: &Api, it: &Operation| match it.kind {
        Kind::Read => api.initial_values(it).pop(),
        _ => api.body(it).only_expression().cloned(),
    };
    let is_fixed = |it: &Operation| it.is_static() && it.parameters.is_empty();
    let was = value(diff.old, old).filter(|_| is_fixed(old)).map(|it| problem.resolved(&it));
    let Some(was) =
        was.filter(|it| it.operation().is_some() && !it.consumed().contains(&Slot::Receiver))
    else {
        return Vec::new();
    };
    let is_same = |new: &&Arc<Operation>| {
        is_fixed(new)
            && new.kind != old.kind
            && problem.can_use(new)
            && value(diff.new, new).is_some_and(|now| now.to_string() == was.to_string())
    };
    let plan = |new| {
        Plan::new(Offer::new(Term::apply(new, []), 0.0, Footing::Clear), "it gives the same value")
    };
    diff.added().iter().filter(is_same).map(plan).collect()
}
