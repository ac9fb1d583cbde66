//! Several arguments have become the fields or setters of one object, which is passed instead.

use mendel_java::sequence::{Kind, Slot, Term};

use super::arguments::DROPPED;
use super::configured::{has_room, setters};
use super::member::Plan;
use crate::calls::fix::Footing;
use crate::calls::problem::{Problem, UNRELATED};

/// The plan with a variable for its new object, which is given every argument that it drops.
pub fn filled(problem: &Problem, plan: &Plan) -> Option<Plan> {
    let Term::Apply(called, operands) = &plan.call.term else { return None };
    let dropped = problem.dropped(&plan.call.term);
    if dropped.is_empty() || !problem.sites.iter().all(|site| has_room(problem, *site)) {
        return None;
    }
    let is_blank = |it: &Term| {
        it.operation().is_some_and(|it| it.kind == Kind::Constructor) && it.operands().is_empty()
    };
    let position = operands.iter().rposition(is_blank)?;
    let object = Term::Input(Slot::Result, operands[position].type_in(problem.api()));
    let set = |input| {
        let found = setters(problem, &object, input).into_iter().next();
        found.filter(|it| it.cost < UNRELATED / 2.0).map(|it| it.term)
    };
    let before: Vec<Term> = dropped.iter().copied().map(set).collect::<Option<_>>()?;

    let (mut call, mut operands) = (plan.call.clone(), operands.clone());
    let made = std::mem::replace(&mut operands[position], object);
    call.term = Term::apply(called, operands);
    call.cost -= DROPPED * dropped.len() as f64;
    call.footing = Footing::Guess;
    call.notes.retain(|it| !it.starts_with("no longer passes") && !it.contains(&made.to_string()));
    let names = Vec::from_iter(dropped.iter().map(|it| it.name.as_str())).join(" and ");
    call.notes.push(format!("gives {names} to a {made}"));
    let evidence = "the new object takes each argument under its old name";
    Some(Plan { before, prepared: Some(made), ..Plan::new(call, evidence) })
}
