//! The terms that can take the place of one invalid call. As in TRIP, a new operation costs 1 and
//! an unchanged one 2, and likeness to a removed one lowers that.

use std::collections::BTreeSet;
use std::sync::Arc;

use mendel_java::api::Api;
use mendel_java::api::similarity::of_words;
use mendel_java::sequence::{Guide, Kind, Operation, Priced, Search, Term};
use mendel_java::types::Type;
use mendel_java::value::Value;

use super::kin::Kin;
use super::model::{Graph, Role};
use super::wiring::taken;
use crate::calls::values::is_neutral;
use crate::calls::world::World;

const NEW: f64 = 1.0;
const UNCHANGED: f64 = 2.0;
const LIKENESS_DISCOUNT: f64 = 0.8;
/// The cost of a flag that the test did not give, and of an object that it made for other uses.
const FLAG: f64 = 1.0;
const SPARE: f64 = 0.5;
const MISNAMED: f64 = 0.4;
/// While searching, a term is this much cheaper for each value of the test that it takes in.
pub const REWARD: f64 = 2.5;
const DEPTH: usize = 4;
const MOST_PRODUCERS: usize = 8;

/// The search for the counterpart of one call.
pub struct Need<'s, 'a> {
    pub world: &'a World<'a>,
    pub kin: &'s Kin<'a>,
    pub graph: &'s Graph<'a>,
    pub call: usize,
    /// The objects that the counterparts of other calls make.
    pub objects: Vec<Term>,
}

impl Need<'_, '_> {
    /// Each takes all that the test gave to the call, and uses the heir of a removed operation.
    pub fn terms(&self) -> Vec<Priced<Term>> {
        let search = Search::new(self.api(), self);
        let own = self.graph.given([self.call]);
        let is_heir =
            |new: &Arc<Operation>| self.removed().iter().any(|old| self.kin.is_heir(old, new));
        let calls = self.last_operations().into_iter().flat_map(|last| {
            let goal = self.goal().unwrap_or(&last.item.result);
            search.calls(&last, goal, DEPTH)
        });
        let priced = calls
            .filter(|it| {
                own.is_subset(&taken([&it.item]))
                    && it.item.parts().filter_map(Term::operation).any(is_heir)
            })
            .map(|it| Priced { cost: it.cost + self.reward(&it.item), item: it.item });
        priced.collect()
    }

    fn api(&self) -> &Api {
        self.world.diff.new
    }

    fn goal(&self) -> Option<&Type> {
        match &self.graph.calls[self.call].role {
            Role::Gives(goal) | Role::Remakes(goal) => Some(goal),
            Role::Acts | Role::Feeds => None,
        }
    }

    fn given(&self) -> BTreeSet<usize> {
        self.graph.given(self.graph.slice(self.call))
    }

    fn reward(&self, term: &Term) -> f64 {
        REWARD * taken([term]).intersection(&self.given()).count() as f64
    }

    fn removed(&self) -> BTreeSet<&Arc<Operation>> {
        self.graph.slice(self.call).into_iter().map(|it| &self.graph.calls[it].operation).collect()
    }

    fn likeness(&self, new: &Operation) -> f64 {
        self.removed().into_iter().map(|old| self.kin.likeness(old, new)).fold(0.0, f64::max)
    }

    fn relatives(&self) -> Vec<Arc<Operation>> {
        let of = |old| Vec::from_iter(self.kin.of(old).iter().map(|(it, _)| Arc::clone(it)));
        self.removed().into_iter().flat_map(of).collect()
    }

    /// The call's own relatives, and the methods of what the relatives of its slice give.
    fn last_operations(&self) -> Vec<Priced<Arc<Operation>>> {
        let (api, call) = (self.api(), &self.graph.calls[self.call]);
        if let Role::Remakes(goal) = &call.role {
            return self.producers(goal);
        }
        let results = self.relatives().into_iter().map(|it| it.result.clone());
        let classes = BTreeSet::from_iter(results.filter(|it| !it.is_plain()));
        let is_step = |it: &Arc<Operation>| {
            it.has_receiver()
                && (api.class(&it.owner).is_some() || it.owner.starts_with("java.util.function."))
                && (self.goal().is_some() || it.result.is_void())
        };
        let further = classes.iter().flat_map(|it| api.members(it.name())).filter(is_step);
        let own = self.kin.of(&call.operation);
        let gives = |it: &Arc<Operation>| match self.goal() {
            Some(goal) if goal.is_plain() && !it.result.has_variable() => {
                it.result.boxed() == goal.boxed()
            }
            Some(goal) => api.fits(&it.result, goal) || matches!(it.result, Type::Variable(_)),
            None => it.kind != Kind::Read,
        };
        let likeness = |it: &Operation| self.kin.likeness(&call.operation, it);
        // Each kind has its own places, or else any new method would crowd out an unchanged relative.
        let mut last =
            self.cheapest(own.iter().map(|it| Arc::clone(&it.0)).filter(gives), likeness);
        last.extend(self.cheapest(further.filter(|it| gives(it) && likeness(it) == 0.0), likeness));
        last
    }

    fn cheapest(
        &self,
        operations: impl Iterator<Item = Arc<Operation>>,
        likeness: impl Fn(&Operation) -> f64,
    ) -> Vec<Priced<Arc<Operation>>> {
        let (api, package) = (self.api(), &self.graph.member.unit.header.package);
        let given = self.given();
        let price = |item: Arc<Operation>| {
            let is_new = api.class(&item.owner).is_none() || self.world.diff.is_added(&item);
            let base = if is_new { NEW } else { UNCHANGED };
            Priced { cost: base * (1.0 - LIKENESS_DISCOUNT * likeness(&item)), item }
        };
        // Nothing can be made up for a number or a text, so the test has to have one.
        let can_fill = |wanted: &Type| {
            !wanted.is_plain()
                || wanted.name() == "boolean"
                || given.iter().any(|it| api.fits(&self.graph.reusable[*it].of, wanted))
        };
        let is_arbitrary = |it: &Operation| {
            it.has_receiver()
                && it.parameters.is_empty()
                && self.likeness(it) == 0.0
                && !is_neutral(api, it, &it.result)
        };
        let usable = BTreeSet::from_iter(operations).into_iter().filter(|it| {
            api.can_use(it, package)
                && !it.is_deprecated
                && !is_arbitrary(it)
                && it.parameters.iter().all(|it| can_fill(&it.declared))
        });
        let mut priced = Vec::from_iter(usable.map(price));
        priced.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        priced.truncate(MOST_PRODUCERS);
        priced
    }
}

impl Guide for Need<'_, '_> {
    fn producers(&self, goal: &Type) -> Vec<Priced<Arc<Operation>>> {
        let api = self.api();
        if goal.is_plain() {
            return Vec::new();
        }
        let is_maker = |it: &&Arc<Operation>| !it.has_receiver() || self.world.diff.is_added(it);
        let makers = api.class(goal.name()).map_or(&[][..], |it| api.producers_of(&it.name));
        let kin = self
            .relatives()
            .into_iter()
            .filter(|it| !matches!(it.result, Type::Variable(_)) && api.fits(&it.result, goal));
        self.cheapest(makers.iter().filter(is_maker).cloned().chain(kin), |it| self.likeness(it))
    }

    fn leaves(&self, goal: &Type, user: &Arc<Operation>, position: usize) -> Vec<Priced<Term>> {
        let (api, given) = (self.api(), self.given());
        let index = position.checked_sub(usize::from(user.has_receiver()));
        let name = index.map_or("", |index| &user.parameters[index].name);
        let mut leaves = Vec::new();
        for (at, value) in self.graph.reusable.iter().enumerate() {
            let likeness = of_words(&value.purpose, name).max(of_words(value.node.name(), name));
            let cost = match (given.contains(&at), value.node.is("VARIABLE")) {
                (true, _) => MISNAMED * (1.0 - likeness) - REWARD,
                (false, true) if !goal.is_plain() => SPARE,
                (false, _) => continue,
            };
            leaves.push(Priced { item: self.graph.term(at), cost });
        }
        let objects = self.objects.iter().filter(|_| !goal.is_plain());
        leaves.extend(objects.map(|it| Priced { item: it.clone(), cost: -self.reward(it) }));
        leaves.retain(|it| api.fits(&it.item.type_in(api), goal));
        if goal.name() == "boolean" {
            let flag = |value| Priced { item: Term::Literal(Value::Boolean { value }), cost: FLAG };
            leaves.extend([false, true].map(flag));
        }
        leaves
    }
}
