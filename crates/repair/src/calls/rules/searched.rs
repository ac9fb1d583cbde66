//! No member is the successor, so the old value is looked for among the calls of the new code.

use std::sync::Arc;

use mendel_java::api::Api;
use mendel_java::api::similarity::of_words;
use mendel_java::sequence::{Kind, Operation, Term};

use super::arguments::DROPPED;
use super::member::Plan;
use crate::calls::fix::{Footing, Offer};
use crate::calls::problem::Problem;

const DEPTH: usize = 4;
const MOST_TARGETS: usize = 4;
/// A method has to have this much of the old one's words, or of its code, to be tried.
const LEAST_KINSHIP: f64 = 0.45;

pub fn plans(problem: &Problem) -> Vec<Plan> {
    let diff = &problem.world.diff;
    let footing = if diff.is_replaced(problem.class) { Footing::Searched } else { Footing::Loose };
    let makes_object = problem.old.kind == Kind::Constructor;
    let calls = if makes_object { objects(problem) } else { methods(problem) };
    let plan = |call: Offer| {
        Plan::new(
            Offer { footing, ..call },
            "it is the cheapest sequence of new calls that gives the old result",
        )
    };
    let moved = on_arguments(problem).into_iter().map(|call| {
        let evidence = "it has the old signature, and code that the tests ran";
        Plan::new(Offer { footing: Footing::Searched, ..call }, evidence)
    });
    calls.into_iter().map(plan).chain(moved).collect()
}

/// A method that moved into the class of one of its parameters, under any name.
fn on_arguments(problem: &Problem) -> Vec<Offer> {
    let (diff, old, api) = (&problem.world.diff, problem.old, problem.api());
    if old.kind != Kind::Method || diff.survivor(old, problem.class).is_some() {
        return Vec::new();
    }
    let types = Vec::from_iter(old.parameters.iter().map(|it| diff.new_name(&it.erased)));
    let takes_the_rest = |new: &Operation| {
        let Some(own) = types.iter().position(|it| *it == new.owner) else { return false };
        new.erased_parameters() == [&types[..own], &types[own + 1..]].concat()
    };
    let targets = diff.added().iter().filter(|it| {
        it.kind == Kind::Method
            && it.has_receiver()
            && it.erased_result() == diff.new_name(&old.erased_result())
            && takes_the_rest(it)
            && problem.can_use(it)
    });
    let calls = targets.filter_map(|target| {
        let words = api.vocabulary_of(target);
        let kinship = diff.share(&words, problem.executed);
        let call = problem.calls_of(target).into_iter().next()?;
        (words.len() > 1 && kinship >= LEAST_KINSHIP && problem.dropped(&call.term).is_empty())
            .then_some(Offer { cost: call.cost + 0.3 * (1.0 - kinship), ..call })
    });
    calls.collect()
}

fn objects(problem: &Problem) -> Vec<Offer> {
    let mut objects = problem.built(&problem.result(), DEPTH);
    for object in &mut objects {
        object.cost += DROPPED * problem.dropped(&object.term).len() as f64;
    }
    // In a class that lives on, a constructor that takes none of the arguments is another feature.
    let is_replaced = problem.world.diff.is_replaced(problem.class);
    objects.retain(|object| is_replaced || problem.dropped(&object.term).is_empty());
    objects
}

fn methods(problem: &Problem) -> Vec<Offer> {
    let (diff, old, api) = (&problem.world.diff, problem.old, problem.api());
    let is_replaced = diff.is_replaced(problem.class);
    let words = diff.old.vocabulary_of(old);
    let kinship = |new: &Operation| {
        let by_code =
            if words.len() > 1 { diff.share(&words, &api.vocabulary_of(new)) } else { 0.0 };
        let by_name = of_words(&old.name, &new.name);
        let followed = diff.callers_that_followed(old, new);
        // A getter that was renamed with its field has no code to go by.
        if !is_replaced
            && by_name > 0.0
            && is_getter(diff.old, old)
            && is_getter(api, new)
            && old.descriptor == new.descriptor
        {
            return LEAST_KINSHIP + by_name / 2.0;
        }
        if is_replaced {
            // Few methods give an object of one of main code's other classes.
            let result = new.erased_result();
            let gives_same = result == diff.new_name(&old.erased_result())
                && result != new.owner
                && api.class(&result).is_some();
            0.3 + by_name.max(followed).max(if gives_same { 0.5 } else { 0.0 }) + 0.5 * by_code
        } else {
            (by_name * by_code).sqrt().max(followed)
        }
    };
    let gives_alike = |new: &Operation| {
        new.result.is_void() == old.result.is_void()
            && new.kind != Kind::Constructor
            && (new.kind == Kind::Write) == (old.kind == Kind::Write)
    };
    let members = api.members(&problem.home());
    let near = members.iter().filter(|it| {
        api.class(&it.owner).is_some()
            && (is_replaced || diff.is_added(it) || diff.callers_that_followed(old, it) > 0.5)
    });
    let mut targets: Vec<(f64, &Arc<Operation>)> = near
        .filter(|it| gives_alike(it) && problem.can_use(it))
        .map(|it| (kinship(it), it))
        .collect();
    targets.retain(|(kinship, _)| *kinship >= LEAST_KINSHIP);
    targets.sort_by(|a, b| b.0.total_cmp(&a.0));
    let calls = targets.into_iter().take(MOST_TARGETS).flat_map(|(kinship, target)| {
        let calls = problem
            .calls_of(target)
            .into_iter()
            .filter(|call| problem.dropped(&call.term).is_empty());
        calls.map(move |call| Offer { cost: call.cost + 0.8 * (1.8 - kinship).max(0.0), ..call })
    });
    calls.collect()
}

fn is_getter(api: &Api, operation: &Operation) -> bool {
    let body = api.body(operation);
    body.only_expression().and_then(Term::operation).is_some_and(|read| read.kind == Kind::Read)
}
