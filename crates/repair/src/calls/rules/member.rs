//! A member is gone or has changed: call what it became, or do what it did.

use std::sync::Arc;

use mendel_java::api::Match;
use mendel_java::names::simple_name;
use mendel_java::sequence::{Kind, Operation, Slot, Term};

use super::{
    abstracted, configured, displaced, exposed, folded, forwarded, options, results, searched,
    stubs,
};
use crate::calls::fix::{Fix, Footing, How, Offer, Recipe};
use crate::calls::problem::Problem;

/// Beside a fix that rests on nothing guessed, one that costs this much more is not worth a run.
const FAR_BEHIND: f64 = 0.28;

/// A way to make the call, before its result has been seen to.
pub struct Plan {
    pub call: Offer,
    pub prepared: Option<Term>,
    pub before: Vec<Term>,
    pub afterwards: Vec<Term>,
    pub evidence: &'static str,
}

impl Plan {
    pub fn new(call: Offer, evidence: &'static str) -> Self {
        Self { call, prepared: None, before: Vec::new(), afterwards: Vec::new(), evidence }
    }
}

pub fn fixes(problem: &Problem) -> Vec<Fix> {
    let diff = &problem.world.diff;
    let is_replaced = diff.is_replaced(problem.class);
    let mut successors = diff.successors(problem.old, problem.class);
    // In a class that took over another's work, a familiar name alone says little.
    successors.retain(|successor| !is_replaced || successor.has_same_code);
    // A member that was only renamed still forwards, and the tests are to go on through it.
    let is_renamed = successors.iter().any(|it| {
        it.has_same_code
            && it.is_clear()
            && it.element.owner == problem.home()
            && diff.has_same_parameters(problem.old, &it.element)
            && problem.can_use(&it.element)
    });
    let mut plans = Vec::from_iter(forwarded::plan(problem).filter(|_| !is_renamed));
    for successor in &successors {
        let behind = successors[0].score - successor.score;
        plans.extend(
            calling(problem, successor).into_iter().map(|plan| priced(plan, behind.min(0.2))),
        );
    }
    plans.extend(exposed::same_value(problem));
    plans.extend(displaced::plans(problem));
    let filled = Vec::from_iter(plans.iter().filter_map(|plan| options::filled(problem, plan)));
    let mut plans: Vec<Plan> =
        plans.into_iter().flat_map(|plan| configured::with_setters(problem, plan)).collect();
    plans.extend(filled.into_iter().chain(configured::by_builder(problem)));
    let mut fixes = folded::fixes(problem);
    let is_solved = |plan: &Plan| plan.call.footing <= Footing::Guess;
    if (is_replaced && successors.is_empty()) || (fixes.is_empty() && !plans.iter().any(is_solved))
    {
        let found = searched::plans(problem).into_iter();
        // What takes in nothing that the test gave cannot do what the test asked for.
        let takes_input = |plan: &Plan| {
            problem.inputs.is_empty()
                || [&plan.call.term]
                    .into_iter()
                    .chain(&plan.afterwards)
                    .any(|it| it.consumed().iter().any(|slot| *slot != Slot::Result))
        };
        plans.extend(
            found.flat_map(|plan| configured::with_setters(problem, plan)).filter(takes_input),
        );
    }
    fixes.extend(plans.into_iter().flat_map(|plan| finished(problem, plan)));
    fixes.extend(abstracted::fix(problem));
    for fix in fixes.iter_mut().filter(|_| is_replaced) {
        fix.footing = Footing::Searched;
    }
    let firm = fixes
        .iter()
        .filter(|fix| fix.footing == Footing::Certain)
        .map(|fix| fix.cost)
        .fold(f64::MAX, f64::min);
    fixes.retain(|fix| fix.cost - firm < FAR_BEHIND);
    if fixes.is_empty() && !diff.is_class_removed(problem.class) {
        fixes.extend(stubs::removed_method(problem));
    }
    fixes
}

fn priced(mut plan: Plan, surcharge: f64) -> Plan {
    plan.call.cost += surcharge;
    plan
}

/// Calls the successor or, if that is hidden, what leads to it.
fn calling(problem: &Problem, successor: &Match<Arc<Operation>>) -> Vec<Plan> {
    let (diff, new) = (&problem.world.diff, &successor.element);
    let is_namesake = new.name == problem.old.name;
    let (footing, evidence) = match (successor.has_same_code, successor.is_clear()) {
        (true, true) => (Footing::Certain, "its body is the old member's"),
        _ if diff.callers_that_followed(problem.old, new) > 0.5 => {
            (Footing::Clear, "main code's callers moved to it")
        }
        (_, true) if is_namesake => (Footing::Clear, "it has the old name"),
        (_, true) => (Footing::Clear, "most of its body is the old member's"),
        _ => (Footing::Loose, "it is somewhat like the old member"),
    };
    let targets =
        if problem.can_use(new) { vec![Arc::clone(new)] } else { exposed::ways_to(problem, new) };
    let calls = targets.iter().flat_map(|target| problem.calls_of(target));
    let plan = |mut call: Offer| {
        // Nothing else can be meant by a member that has kept its name and its arguments.
        let is_kept = is_namesake && successor.is_clear() && call.footing == Footing::Certain;
        call.footing = if is_kept { call.footing } else { call.footing.max(footing) };
        call.cost += if footing == Footing::Loose { 0.3 } else { 0.0 };
        Plan::new(call, evidence)
    };
    calls.map(plan).collect()
}

fn finished(problem: &Problem, plan: Plan) -> Vec<Fix> {
    let fix = |(result, conversion): (Option<_>, Offer)| {
        let whole = plan.call.and(&conversion, plan.call.term.clone());
        let summary = [headline(problem, &plan)]
            .into_iter()
            .chain(whole.notes)
            .collect::<Vec<_>>()
            .join("; ");
        let recipe = Recipe {
            term: whole.term,
            prepared: plan.prepared.clone(),
            before: plan.before.clone(),
            afterwards: plan.afterwards.clone(),
            result,
        };
        Fix::new(How::Call(Box::new(recipe)), whole.footing, summary, plan.evidence)
            .costing(whole.cost)
    };
    results::adapted(problem, &plan.call.term).into_iter().map(fix).collect()
}

fn headline(problem: &Problem, plan: &Plan) -> String {
    let (old, term) = (problem.old, &plan.call.term);
    let is_chain =
        term.operation().is_some_and(|it| it.has_receiver()) && term.operands()[0].slot().is_none();
    let Some(new) = term.operation().filter(|_| !is_chain) else {
        return format!("{old} is now {term}");
    };
    let is_at_home =
        problem.api().extends(&problem.home(), &new.owner) && new.kind != Kind::Constructor;
    let is_same = problem.world.diff.is_same_member(old, new);
    match new.throws.iter().find(|it| !old.throws.contains(it)) {
        Some(thrown) if is_same => {
            format!("{old} now throws {}", simple_name(thrown))
        }
        _ if is_same && old.is_static() && !new.is_static() => format!("{old} is no longer static"),
        _ if is_same && is_at_home && new.erased_result() != old.erased_result() => {
            format!("{old} now gives {}", new.result)
        }
        None if is_same && new.throws != old.throws => format!("{old} throws less than it did"),
        _ if is_at_home && old.kind != Kind::Constructor => {
            format!("{old} is now {}", new.short_label())
        }
        _ => format!("{old} is now {new}"),
    }
}
