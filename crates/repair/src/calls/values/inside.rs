//! The value that the old code used where the new code uses a parameter.

use std::collections::BTreeSet;
use std::sync::Arc;

use mendel_java::api::Api;
use mendel_java::api::similarity::of_words;
use mendel_java::sequence::{Kind, Operation, Slot, Term};
use mendel_java::types::Type;

use crate::calls::fix::{Footing, Offer};
use crate::calls::problem::Problem;

/// How many calls deep a parameter is followed.
const DEPTH: usize = 3;

/// An operation or operator, and which of its operands is meant.
type Place = (String, usize);

impl Problem<'_> {
    pub fn used_inside(&self, wanted: &Type, new: &Operation, index: usize) -> Vec<Offer> {
        let diff = &self.world.diff;
        let mut classes = vec![new.owner.clone()];
        let places = places_of(self.api(), new, index, DEPTH, &mut classes);
        let own: Vec<_> = uses(&diff.old.body(self.old).steps);
        let mut vanished = uses_in(diff.old, classes.iter().chain([&self.old.owner]));
        for kept in uses_in(diff.new, classes.iter()) {
            let is_same =
                |it: &(Place, Term)| it.0 == kept.0 && it.1.to_string() == kept.1.to_string();
            vanished.iter().position(is_same).map(|at| vanished.remove(at));
        }
        let offer = |used: &(Place, Term)| {
            let (is_own, is_in_place) = (own.contains(used), places.contains(&used.0));
            let value = diff.new_term(&self.resolved(&used.1))?;
            // A flag that was passed on has its type already, so this 1 is a number.
            let value = if wanted.name() == "boolean" { value } else { value.typed_as(wanted) };
            let is_whole = value.is_closed() || (is_own && is_in_place && value.slot().is_none());
            let known = value.type_in(self.api());
            let fits = if wanted.is_plain() {
                known.boxed() == wanted.boxed()
            } else {
                known.name() != "null" && self.world.fits(&known, wanted)
            };
            let (cost, footing) = match (is_in_place, is_own) {
                (true, true) if value.is_closed() => (0.03, Footing::Certain),
                (true, true) => (0.2, Footing::Clear),
                (true, false) => (0.12, Footing::Clear),
                (false, true) => (0.28, Footing::Guess),
                (false, false) => (0.4, Footing::Guess),
            };
            (is_whole && fits).then(|| Offer::new(self.named(value, new, index), cost, footing))
        };
        vanished.iter().filter_map(offer).collect()
    }

    /// A field that the tests cannot read stands for the one value that it is given.
    pub fn resolved(&self, term: &Term) -> Term {
        let diff = &self.world.diff;
        let step = |part: Term| {
            let is_hidden = |it: &&Arc<Operation>| {
                it.kind == Kind::Read
                    && diff.survivor(it, &it.owner).is_none_or(|new| !self.can_use(&new))
            };
            let mut values = part
                .operation()
                .filter(is_hidden)
                .map(|it| diff.old.initial_values(it))
                .unwrap_or_default();
            values.dedup();
            Some(values.pop().filter(|only| values.is_empty() && only.is_closed()).unwrap_or(part))
        };
        term.rebuilt(&step).unwrap_or(Term::Unknown)
    }

    /// A constant of the new class that holds the value and is named after the parameter.
    pub fn named(&self, value: Term, new: &Operation, index: usize) -> Term {
        let is_it = |field: &&Arc<Operation>| {
            field.kind == Kind::Read
                && field.is_static()
                && self.can_use(field)
                && of_words(&field.name, &new.parameters[index].name) > 0.0
                && self.api().initial_values(field) == std::slice::from_ref(&value)
        };
        let members = self.api().members(&new.owner);
        members.iter().find(is_it).map_or(value.clone(), |field| Term::apply(field, []))
    }
}

/// Where an argument is used, also by way of calls and fields. Notes the classes that do so.
fn places_of(
    api: &Api,
    operation: &Operation,
    index: usize,
    depth: usize,
    classes: &mut Vec<String>,
) -> Vec<Place> {
    let is_it = |term: &Term| term.slot() == Some(&Slot::Argument(index));
    let steps = &api.body(operation).steps;
    let mut places: Vec<Place> =
        uses(steps).into_iter().filter(|(_, it)| is_it(it)).map(|it| it.0).collect();
    for step in steps.iter().filter(|_| depth > 0) {
        let Some((callee, position)) =
            step.operation().zip(step.arguments().iter().position(is_it))
        else {
            continue;
        };
        classes.extend(api.class(&callee.owner).map(|class| class.name.clone()));
        places.extend(places_of(api, callee, position, depth - 1, classes));
        if callee.kind == Kind::Write {
            let reads = |term: &Term| {
                term.operation().is_some_and(|it| it.kind == Kind::Read && it.name == callee.name)
            };
            places.extend(
                uses_in(api, [&callee.owner].into_iter())
                    .into_iter()
                    .filter(|(_, it)| reads(it))
                    .map(|it| it.0),
            );
        }
    }
    places
}

fn uses_in<'n>(api: &Api, classes: impl Iterator<Item = &'n String>) -> Vec<(Place, Term)> {
    let classes = BTreeSet::from_iter(classes).into_iter().filter_map(|name| api.class(name));
    classes
        .flat_map(|class| class.methods.iter().flat_map(|it| uses(&api.body_of(class, it).steps)))
        .collect()
}

fn uses(steps: &[Term]) -> Vec<(Place, Term)> {
    let of_step = |step: &Term| {
        let place = |position| match step {
            Term::Apply(operation, _) => (operation.plain_name().into(), position),
            Term::Operator(operator, _) => (operator.to_string(), 0),
            _ => Place::default(),
        };
        Vec::from_iter(
            step.operands().iter().enumerate().map(|(position, it)| (place(position), it.clone())),
        )
    };
    // That two flags are both negated somewhere does not make them the same.
    steps.iter().filter(|step| !matches!(step, Term::Operator("!", _))).flat_map(of_step).collect()
}
