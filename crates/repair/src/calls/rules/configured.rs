//! What a constructor, factory or method was given now goes to setters, or to a builder.

use std::sync::Arc;

use mendel_java::sequence::{Kind, Operation, Slot, Term};
use mendel_java::syntax::Node;
use mendel_java::types::Type;

use super::arguments::DROPPED;
use super::member::Plan;
use crate::calls::fix::{Footing, Offer, cheapest};
use crate::calls::problem::{Input, Problem, UNRELATED};

const MOST_CHAINS: usize = 6;

/// The plan, and before it one in which setters take the arguments that it drops.
pub fn with_setters(problem: &Problem, mut plan: Plan) -> Vec<Plan> {
    let made = plan.call.term.type_in(problem.api());
    let subject = match receiver_to_prepare(problem, &plan.call.term) {
        Some(receiver) => receiver,
        None if makes_object(problem) && made.name() == problem.home() => {
            Term::Input(Slot::Result, made.clone())
        }
        None => return vec![plan],
    };
    let mut fuller = Plan::new(plan.call.clone(), "setters take what it no longer does");
    for input in problem.dropped(&plan.call.term) {
        let is_other = |it: &Offer| it.term.operation() != plan.call.term.operation();
        let setter = setters(problem, &subject, input)
            .into_iter()
            .find(|it| it.cost < UNRELATED / 2.0 && is_other(it));
        let Some(Term::Apply(setter, mut operands)) = setter.map(|it| it.term) else { continue };
        fuller.call.cost -= DROPPED;
        fuller.call.notes.retain(|note| *note != format!("no longer passes {}", input.name));
        fuller.call.notes.push(format!("passes {} to {}", input.name, setter.short_label()));
        if subject.slot() == Some(&Slot::Receiver) {
            fuller.before.push(Term::Apply(setter, operands));
        } else if setter.erased_result() == made.name() {
            operands[0] = fuller.call.term;
            fuller.call.term = Term::Apply(setter, operands);
        } else {
            fuller.afterwards.push(Term::Apply(setter, operands));
        }
    }
    if fuller.call.cost == plan.call.cost {
        return vec![plan];
    }
    // The overload may be an old one, but with the setters nothing is lost.
    fuller.call.footing = fuller.call.footing.min(Footing::Guess);
    plan.call.footing = Footing::Loose;
    vec![fuller, plan]
}

/// The receiver, if at each site a statement can go before the call and name that object.
fn receiver_to_prepare(problem: &Problem, call: &Term) -> Option<Term> {
    let is_ready =
        |site: &Node| site.receiver().is_some_and(Node::is_variable) && has_room(problem, *site);
    let receiver = call.operands().first().filter(|it| it.slot() == Some(&Slot::Receiver))?;
    (problem.old.has_receiver() && problem.sites.iter().all(is_ready)).then(|| receiver.clone())
}

/// Whether statements can go before the one that holds the site, and run just when it does.
pub fn has_room(problem: &Problem, site: Node) -> bool {
    let Some(statement) = site.statement().filter(|it| it.role() == "statements") else {
        return false;
    };
    let is_deferred = site.enclosing("LAMBDA_EXPRESSION").is_some_and(|it| statement.holds(it));
    matches!(statement.kind(), "EXPRESSION_STATEMENT" | "VARIABLE" | "RETURN")
        && !is_deferred
        && !matches!(site.name(), "super" | "this")
        && problem.sites.iter().filter(|it| statement.holds(**it)).count() == 1
}

pub fn by_builder(problem: &Problem) -> Vec<Plan> {
    let (api, home) = (problem.api(), problem.home());
    let is_finish = |it: &&Arc<Operation>| {
        it.has_receiver()
            && it.kind == Kind::Method
            && it.parameters.is_empty()
            && it.owner != home
            && problem.can_use(it)
            && (it.owner.ends_with("Builder") || it.name == "build")
    };
    let mut chains = Vec::new();
    for finish in api.producers_of(&home).iter().filter(|_| makes_object(problem)).filter(is_finish)
    {
        let mut partial = problem.built(&Type::named(&finish.owner), 1);
        partial.retain(|start| start.term.operation().is_some_and(|it| !it.has_receiver()));
        for input in &problem.inputs {
            partial = cheapest(
                partial.iter().flat_map(|chain| passing(problem, chain, input)).collect(),
                MOST_CHAINS,
            );
        }
        chains.extend(partial.into_iter().map(|it| Offer {
            term: Term::apply(finish, [it.term.clone()]),
            footing: Footing::Guess,
            ..it
        }));
    }
    let plan = |chain| {
        Plan::new(chain, "the builder's methods store each argument where the old code did")
    };
    cheapest(chains, MOST_CHAINS).into_iter().map(plan).collect()
}

fn makes_object(problem: &Problem) -> bool {
    !problem.old.has_receiver()
        && problem.old.erased_result() == problem.class
        && !problem.old.is_field()
}

/// The ways in which a chain of calls can go on to take one more input.
fn passing(problem: &Problem, chain: &Offer, input: &Input) -> Vec<Offer> {
    if chain.term.consumed().contains(&input.slot) {
        return vec![chain.clone()];
    }
    let is_fresh = |it: &Offer| {
        let setter = it.term.operation();
        setter.is_some_and(|it| !it.result.is_void())
            && chain.term.parts().all(|part| part.operation() != setter)
    };
    setters(problem, &chain.term, input)
        .into_iter()
        .filter(is_fresh)
        .map(|it| chain.and(&it, it.term.clone()))
        .collect()
}

pub fn setters(problem: &Problem, subject: &Term, input: &Input) -> Vec<Offer> {
    let api = problem.api();
    let class = subject.type_in(api);
    let is_setter = |it: &Arc<Operation>| {
        it.has_receiver()
            && it.parameters.len() == 1
            && problem.can_use(it)
            && api.class(&it.owner).is_some()
            && (it.result.is_void() || api.extends(class.name(), &it.erased_result()))
    };
    let offer = |setter: Arc<Operation>| {
        let wanted = &setter.parameters[0].declared;
        let value = match api.fits(&input.passed, wanted) {
            true => Offer::new(input.term(), 0.0, Footing::Clear),
            false => problem.conversions(&input.term(), &input.name, wanted).into_iter().next()?,
        };
        let cost = value.cost + problem.distance(input, &setter, 0);
        Some(Offer::new(Term::apply(&setter, [subject.clone(), value.term]), cost, Footing::Clear))
    };
    cheapest(
        api.members(class.name()).into_iter().filter(is_setter).filter_map(offer).collect(),
        MOST_CHAINS,
    )
}
