//! Objects of main code's classes, built from the old arguments by search. New operations are
//! cheaper than old ones, and so are those that resemble the old member or what its tests ran.

use std::sync::Arc;

use mendel_java::sequence::{Guide, Kind, Operation, Priced, Search, Slot, Term};
use mendel_java::types::Type;

use crate::calls::fix::{Footing, Offer};
use crate::calls::problem::Problem;

const NEW: f64 = 0.25;
const OLD: f64 = 0.35;
/// While searching, a term is this much cheaper for each old argument that it takes in.
const REWARD: f64 = 0.6;
const MOST_PRODUCERS: usize = 24;

impl Problem<'_> {
    pub fn built(&self, wanted: &Type, depth: usize) -> Vec<Offer> {
        let offer = |found: Priced<Term>| {
            let cost = found.cost + REWARD * found.item.consumed().len() as f64;
            let guesses = found.item.parts().any(|part| matches!(part, Term::Literal(_)));
            let footing = if guesses || found.item.consumed().is_empty() {
                Footing::Guess
            } else {
                Footing::Clear
            };
            Offer::new(found.item, cost, footing)
        };
        Search::new(self.api(), self).terms(wanted, depth).into_iter().map(offer).collect()
    }

    fn cheapest_producers(&self, goal: &Type) -> Vec<Priced<Arc<Operation>>> {
        let api = self.api();
        if api.class(goal.name()).is_none() {
            return Vec::new();
        }
        let kinds =
            api.classes().map(|class| &class.name).filter(|name| api.extends(name, goal.name()));
        let operations = kinds
            .flat_map(|kind| api.producers_of(kind))
            .filter(|it| self.can_use(it) && !api.is_enum_lookup(it));
        let mut priced: Vec<_> = operations
            .filter_map(|it| Some(Priced { cost: self.price(it, goal)?, item: Arc::clone(it) }))
            .collect();
        priced.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        priced.truncate(MOST_PRODUCERS);
        priced
    }

    /// Whether the class's author offers a static method or a constant for just this constructor.
    fn has_factory(&self, constructor: &Operation) -> bool {
        let api = self.api();
        let stands_in = |other: &Arc<Operation>| {
            let value = api
                .body(other)
                .only_expression()
                .cloned()
                .or_else(|| api.initial_values(other).pop());
            value.is_some_and(|it| {
                it.operation().is_some_and(|made| **made == *constructor)
                    && it.operands().iter().all(|it| it.slot().is_some())
            })
        };
        let others = api
            .producers_of(&constructor.owner)
            .iter()
            .filter(|it| it.is_static() && self.can_use(it));
        constructor.kind == Kind::Constructor && others.into_iter().any(stands_in)
    }

    /// `None` for one that has no bearing on the problem.
    fn price(&self, producer: &Operation, goal: &Type) -> Option<f64> {
        let (api, diff) = (self.api(), &self.world.diff);
        let is_fluent =
            producer.has_receiver() && api.extends(&producer.owner, &producer.erased_result());
        let is_at_hand =
            self.inputs.iter().any(|input| api.extends(input.passed.name(), &producer.owner));
        let is_added = diff.is_added(producer);
        let is_builder = producer.owner.ends_with("Builder");
        if producer.has_receiver() && !(is_fluent || is_at_hand || is_added || is_builder)
            || *producer == **self.old
        {
            return None;
        }
        let is_used = api.callers(producer).iter().any(|(class, _)| class.name != producer.owner);
        let surcharges = [
            (is_fluent, 0.1),
            (producer.is_deprecated, 0.2),
            (producer.erased_result() != goal.name(), 0.1),
            (producer.owner != producer.erased_result() && !is_builder && !is_at_hand, 0.1),
            (!is_used, 0.1),
            (self.has_factory(producer), 0.4),
        ];
        let surcharge: f64 =
            surcharges.iter().filter(|(applies, _)| *applies).map(|(_, cost)| cost).sum();
        let base = if is_added { NEW } else { OLD };
        let discount =
            if producer.kind == Kind::Constructor { 0.0 } else { 0.25 * self.relevance(producer) };
        Some((base + surcharge - discount - if is_fluent { 0.0 } else { 0.1 }).max(0.05))
    }
}

impl Guide for Problem<'_> {
    fn producers(&self, goal: &Type) -> Vec<Priced<Arc<Operation>>> {
        let mut known = self.producers.borrow_mut();
        known.entry(goal.name().into()).or_insert_with(|| self.cheapest_producers(goal)).clone()
    }

    fn leaves(&self, goal: &Type, user: &Arc<Operation>, position: usize) -> Vec<Priced<Term>> {
        let index = position.checked_sub(usize::from(user.has_receiver()));
        let mut leaves = Vec::new();
        for input in self
            .inputs
            .iter()
            .filter(|it| index.is_none() || it.slot != Slot::Receiver || !goal.is_plain())
        {
            let cost = index.map_or(0.0, |index| self.distance(input, user, index)) - REWARD;
            if self.world.fits(&input.term().type_in(self.api()), goal) {
                let is_widened = goal.is_plain() && input.declared.boxed() != goal.boxed();
                leaves.push(Priced {
                    item: input.term(),
                    cost: cost + if is_widened { 0.1 } else { 0.0 },
                });
            } else if index.is_some() && cost + REWARD < 0.1 {
                let converted = self.conversions(&input.term(), &input.name, goal).into_iter();
                leaves.extend(converted.map(|it| Priced { item: it.term, cost: cost + it.cost }));
            }
        }
        // An object that the test made for itself must not become a view of another of its objects.
        if index.is_none() && self.old.kind == Kind::Constructor && goal.name() == self.home() {
            return leaves;
        }
        let added = self
            .added_values(goal, user, position)
            .into_iter()
            .filter(|it| it.term.consumed().is_empty());
        leaves.extend(added.map(|it| Priced { item: it.term, cost: it.cost }));
        leaves
    }
}
