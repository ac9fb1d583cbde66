//! Hands the old receiver and arguments to a new operation: in another order, wrapped, unwrapped,
//! or not at all, with values for what is left. A receiver counts as one more parameter, which
//! covers members that moved and those that became static or ceased to be.

use std::sync::Arc;

use mendel_java::api::similarity::of_words;
use mendel_java::sequence::{Kind, Operation, Parameter, Slot, Term};
use mendel_java::syntax::Node;
use mendel_java::types::{Bindings, Type};

use crate::calls::fix::{Footing, Offer, cheapest};
use crate::calls::handover;
use crate::calls::problem::{Input, Problem, UNRELATED, argument_at};
use crate::calls::values::measures_what_it_drops;

/// The cost of an old argument that is not passed on.
pub const DROPPED: f64 = 0.6;
/// The cost of two arguments changing places when no name says so.
const SWAPPED: f64 = 0.15;
/// The cost of passing an argument where main code shows that it goes.
const HANDED_OVER: f64 = 0.02;
const READ_BACK: f64 = 0.2;
const WIDTH: usize = 24;
const MOST_CALLS: usize = 12;

impl Problem<'_> {
    /// The likeliest calls of `new`.
    pub fn calls_of(&self, new: &Arc<Operation>) -> Vec<Offer> {
        let receiver = self.inputs.iter().find(|input| input.slot == Slot::Receiver);
        let bindings =
            receiver.map_or_else(Bindings::new, |it| self.api().bindings(&it.passed, &new.owner));
        let mut calls = vec![Offer::new(Term::apply(new, []), 0.0, Footing::Certain)];
        for (position, wanted) in self.api().operand_types(new, &bindings).iter().enumerate() {
            let values = self.values_for(wanted, new, position);
            let mut longer: Vec<Offer> = calls
                .iter()
                .flat_map(|call| values.iter().filter_map(|value| extended(call, value)))
                .collect();
            longer.sort_by(|a, b| self.with_drops(a).total_cmp(&self.with_drops(b)));
            longer.truncate(WIDTH);
            calls = longer;
        }
        calls.retain(|call| call.footing < Footing::Guess || !measures_what_it_drops(&call.term));
        for call in &mut calls {
            call.cost = self.with_drops(call);
            for input in self.dropped(&call.term) {
                if self.is_only_declared() {
                    break;
                }
                let matters = self.has_another_home(input, new) || self.is_prepared(input);
                call.footing =
                    call.footing.max(if matters { Footing::Loose } else { Footing::Guess });
                call.notes.push(format!(
                    "no longer passes {}",
                    if input.name.is_empty() { "an argument" } else { &input.name }
                ));
            }
        }
        cheapest(calls, MOST_CALLS)
    }

    /// The arguments that a term leaves out.
    pub fn dropped(&self, term: &Term) -> Vec<&Input> {
        let consumed = term.consumed();
        self.inputs
            .iter()
            .filter(|it| it.slot != Slot::Receiver && !consumed.contains(&it.slot))
            .collect()
    }

    /// Whether a new constructor or setter, of the class or of a parameter's, takes the value now.
    /// Without it the test would run with some default, and so test something else.
    fn has_another_home(&self, input: &Input, called: &Operation) -> bool {
        let sets_up = |it: &Operation| {
            it.kind == Kind::Constructor || it.result.is_void() || it.erased_result() == it.owner
        };
        let takes_it = |it: &Operation| {
            (0..it.parameters.len()).any(|index| self.distance(input, it, index) < UNRELATED / 4.0)
        };
        let taken = called.parameters.iter().filter(|it| self.api().class(&it.erased).is_some());
        let classes = taken.map(|it| it.erased.clone()).chain([self.home()]);
        classes.flat_map(|it| self.api().members(&it)).any(|it| {
            *it != *called
                && sets_up(&it)
                && self.can_use(&it)
                && self.world.diff.is_added(&it)
                && takes_it(&it)
        })
    }

    /// Whether some test changes the argument's object before it passes it.
    fn is_prepared(&self, input: &Input) -> bool {
        let Slot::Argument(index) = input.slot else { return false };
        let mut passed = self.sites.iter().filter_map(|site| argument_at(*site, index));
        passed.any(|it| self.world.is_changed_later(it))
    }

    fn with_drops(&self, call: &Offer) -> f64 {
        let loses_receiver =
            self.old.has_receiver() && !call.term.consumed().contains(&Slot::Receiver);
        call.cost
            + DROPPED
                * (self.dropped(&call.term).len() as f64 + f64::from(u8::from(loses_receiver)))
    }

    fn values_for(&self, wanted: &Type, new: &Arc<Operation>, position: usize) -> Vec<Offer> {
        let index = position.checked_sub(usize::from(new.has_receiver()));
        let distance = |input: &Input| match index {
            Some(index) if input.slot != Slot::Receiver => self.placed_distance(input, new, index),
            None if input.slot == Slot::Receiver => 0.0,
            _ => 0.05,
        };
        let fits = |input: &&Input| {
            self.world.fits(&input.passed, wanted)
                || (self.world.fits(&input.declared, wanted) && !input.declared.has_variable())
        };
        let direct = |input: &Input| Offer::new(input.term(), distance(input), Footing::Certain);
        let mut values: Vec<Offer> = self.inputs.iter().filter(fits).map(direct).collect();
        values.retain(|value| value.cost.is_finite());
        if let Some(sure) = values.iter().find(|value| value.cost == 0.0) {
            return vec![sure.clone()];
        }
        if self.is_only_declared() {
            return [values, vec![Offer::new(Term::Unknown, 0.1, Footing::Certain)]].concat();
        }
        let is_kept =
            |site: &Node| self.world.keeps_instance(self.changes, &site.unit.path, wanted.name());
        if values.is_empty() && self.sites.iter().all(is_kept) {
            return vec![Offer::new(
                Term::Input(Slot::Shared, wanted.clone()),
                0.0,
                Footing::Clear,
            )];
        }
        let name = index.map_or("", |index| &new.parameters[index].name);
        for input in self.inputs.iter().filter(|input| !fits(input)) {
            let converted =
                self.conversions(&input.term(), &format!("{name} {}", input.name), wanted);
            values.extend(
                converted
                    .into_iter()
                    .map(|it| Offer { cost: it.cost + distance(input) / 2.0, ..it }),
            );
            values.extend(self.parts(input, name, wanted));
        }
        values.extend(self.built(wanted, 2).into_iter().map(|built| {
            match built.term.consumed().is_empty() {
                true => Offer { cost: built.cost + 0.3, ..built.clone() }
                    .noting(format!("uses {}, which is a guess", built.term)),
                false => built.clone().noting(format!("passes {}", built.term)),
            }
        }));
        if !wanted.is_plain() {
            prefer_parts(&mut values);
        }
        values.extend(self.added_values(wanted, new, position));
        values.retain(|value| value.cost.is_finite());
        values
    }

    /// An unchanged list of types keeps its order, unless the names say otherwise.
    /// It is infinite where main code shows that the argument goes elsewhere.
    fn placed_distance(&self, input: &Input, new: &Operation, index: usize) -> f64 {
        let name = &new.parameters[index].name;
        let is_named_elsewhere = !name.is_empty()
            && *name != input.name
            && (self.inputs.iter().any(|it| it.name == *name)
                || new.parameters.iter().any(|it| it.name == input.name));
        if is_named_elsewhere {
            return UNRELATED + SWAPPED;
        }
        let is_in_place = input.slot == Slot::Argument(index)
            && self.world.diff.has_same_parameters(self.old, new);
        if is_in_place {
            return 0.0;
        }
        let distance = self.distance(input, new, index);
        let Slot::Argument(own) = input.slot else { return distance };
        let positions = handover::positions(&self.world.diff, self.old, new);
        match positions.get(own).copied().flatten() {
            _ if distance == 0.0 => distance,
            Some(position) if position == index => distance.min(HANDED_OVER),
            None if !positions.contains(&Some(index)) => distance,
            _ => f64::INFINITY,
        }
    }

    /// What the tests made an argument from, if the wrapper is no longer wanted.
    fn parts(&self, input: &Input, name: &str, wanted: &Type) -> Vec<Offer> {
        let Slot::Argument(argument) = input.slot else { return Vec::new() };
        if self.is_prepared(input) {
            return Vec::new();
        }
        let mut origins = self
            .sites
            .iter()
            .filter_map(|site| Some(self.world.origin(argument_at(*site, argument)?)));
        let is_maker = |it: &Arc<Operation>| {
            it.kind == Kind::Constructor || (it.is_static() && it.erased_result() == it.owner)
        };
        let Some((made, maker)) =
            origins.find_map(|it| Some((it, self.world.operation(it).filter(is_maker)?)))
        else {
            return Vec::new();
        };
        let parts = made.arguments().into_iter().zip(&maker.parameters).enumerate();
        let offer = |(position, (part, parameter)): (usize, (_, &Parameter))| {
            let term = Term::Input(Slot::PartOf { argument, position }, wanted.clone());
            let cost = if wanted.is_plain() {
                0.15 - 0.13 * of_words(&parameter.name, name)
            } else {
                0.03
            };
            self.world
                .fits(&self.world.type_of(part), wanted)
                .then(|| Offer::new(term, cost, Footing::Clear))
        };
        parts.filter_map(offer).collect()
    }
}

/// An object that the test put into a wrapper is better passed itself than read back out.
fn prefer_parts(values: &mut [Offer]) {
    let is_part = |it: &Offer| matches!(it.term.slot(), Some(Slot::PartOf { .. }));
    let wrappers =
        Vec::from_iter(values.iter().filter(|it| is_part(it)).map(|it| it.term.consumed()));
    for value in values.iter_mut().filter(|it| !is_part(it)) {
        value.cost += if wrappers.contains(&value.term.consumed()) { READ_BACK } else { 0.0 };
    }
}

/// `None` if the value takes in an argument that the call passes already.
fn extended(call: &Offer, value: &Offer) -> Option<Offer> {
    let Term::Apply(operation, earlier) = &call.term else { return None };
    let shares =
        |other: &&Term| other.consumed().iter().any(|slot| value.term.consumed().contains(slot));
    let is_copy =
        |other: &Term| *other == value.term || !(is_glimpse(other) || is_glimpse(&value.term));
    if earlier.iter().filter(shares).any(is_copy) {
        return None;
    }
    let is_later = |other: &&Term| {
        other
            .slot()
            .zip(value.term.slot())
            .is_some_and(|pair| matches!(pair, (Slot::Argument(a), Slot::Argument(b)) if a > b))
    };
    let swaps = if value.cost >= UNRELATED { earlier.iter().filter(is_later).count() } else { 0 };
    let mut longer =
        call.and(value, Term::apply(operation, earlier.iter().chain([&value.term]).cloned()));
    longer.cost += SWAPPED * swaps as f64;
    Some(longer)
}

/// Whether the term only reads a part of its input, which may therefore be used again.
fn is_glimpse(term: &Term) -> bool {
    match term {
        Term::Input(slot, _) => matches!(slot, Slot::PartOf { .. }),
        Term::Apply(operation, _) => operation.has_receiver() && operation.parameters.is_empty(),
        Term::Array { items, .. } => items.is_empty(),
        Term::Operator(name, _) => *name == "length",
        _ => false,
    }
}
