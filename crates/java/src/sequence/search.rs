//! Finds the cheapest terms of a wanted type. A term is extended one operation at a time, and
//! only the cheapest few are kept at each step, so the work does not multiply with each parameter.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::operation::Operation;
use super::term::Term;
use crate::api::Api;
use crate::types::{Bindings, Type};

/// How many terms are kept for each type, and for each list of operands.
const WIDTH: usize = 16;

#[derive(Clone, Debug)]
pub struct Priced<T> {
    pub item: T,
    pub cost: f64,
}

/// Says what a search may use, and at which cost.
pub trait Guide {
    /// The operations that are worth trying for a value of this type.
    fn producers(&self, goal: &Type) -> Vec<Priced<Arc<Operation>>>;

    /// The ready values for the operand at `position` of `user`, which has the type `goal`.
    /// A negative cost rewards the use of one.
    fn leaves(&self, goal: &Type, user: &Arc<Operation>, position: usize) -> Vec<Priced<Term>>;
}

type Terms = Vec<Priced<Term>>;

pub struct Search<'a> {
    api: &'a Api,
    guide: &'a dyn Guide,
    /// By goal and depth.
    known: RefCell<HashMap<(Type, usize), Terms>>,
}

impl<'a> Search<'a> {
    pub fn new(api: &'a Api, guide: &'a dyn Guide) -> Self {
        Self { api, guide, known: RefCell::default() }
    }

    /// Terms of at most `depth` nested operations that fit `goal`, cheapest first.
    pub fn terms(&self, goal: &Type, depth: usize) -> Vec<Priced<Term>> {
        let key = (goal.clone(), depth);
        if let Some(known) = self.known.borrow().get(&key) {
            return known.clone();
        }
        let producers = if depth == 0 { Vec::new() } else { self.guide.producers(goal) };
        let mut terms: Vec<_> =
            producers.iter().flat_map(|it| self.calls(it, goal, depth)).collect();
        terms.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        // The same calls in another order are the same idea.
        let mut seen = HashSet::new();
        terms.retain(|term| seen.insert(ingredients(&term.item)));
        terms.truncate(WIDTH);
        self.known.borrow_mut().insert(key, terms.clone());
        terms
    }

    /// The terms that end in `producer` and fit `goal`.
    pub fn calls(
        &self,
        producer: &Priced<Arc<Operation>>,
        goal: &Type,
        depth: usize,
    ) -> Vec<Priced<Term>> {
        let (operation, below) = (&producer.item, depth.saturating_sub(1));
        let mut bindings = Bindings::new();
        self.api.infer(&operation.result, goal, &mut bindings);
        let mut lists = vec![Priced { item: Vec::new(), cost: producer.cost }];
        for (position, wanted) in self.api.operand_types(operation, &bindings).iter().enumerate() {
            let mut values = self.guide.leaves(wanted, operation, position);
            // Long chains are usual for a receiver, and unreadable in an argument.
            let is_receiver = position == 0 && operation.has_receiver();
            values.extend(self.terms(wanted, if is_receiver { below } else { below.min(1) }));
            values.retain(|value| value.item.parts().all(|it| it.operation() != Some(operation)));
            lists = extended(&lists, &values);
        }
        let terms = lists
            .into_iter()
            .map(|list| Priced { item: Term::apply(operation, list.item), cost: list.cost });
        terms.filter(|term| self.api.fits(&term.item.type_in(self.api), goal)).collect()
    }
}

/// The cheapest ways to add one of `values` to one of `lists`, using no input twice.
fn extended(lists: &[Priced<Vec<Term>>], values: &[Priced<Term>]) -> Vec<Priced<Vec<Term>>> {
    let mut pairs = Vec::new();
    for list in lists {
        let used: Vec<_> = list.item.iter().flat_map(Term::consumed).collect();
        let free =
            values.iter().filter(|it| !it.item.consumed().iter().any(|slot| used.contains(slot)));
        pairs.extend(free.map(|value| (list.cost + value.cost, list, value)));
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let longer = pairs.into_iter().take(WIDTH).map(|(cost, list, value)| Priced {
        item: list.item.iter().chain([&value.item]).cloned().collect(),
        cost,
    });
    longer.collect()
}

/// Each operation of a term with its direct inputs and literals, in no particular order.
fn ingredients(term: &Term) -> Vec<String> {
    let describe = |part: &Term| {
        let operation = part.operation()?;
        let leaves = part.arguments().iter().filter(|it| it.operation().is_none());
        Some(format!("{operation}{:?}", Vec::from_iter(leaves)))
    };
    let mut all: Vec<String> = term.parts().filter_map(describe).collect();
    all.sort();
    all
}

impl Api {
    /// The types of an operation's receiver, if it has one, and of its parameters.
    pub fn operand_types(&self, operation: &Operation, bindings: &Bindings) -> Vec<Type> {
        let receiver =
            operation.has_receiver().then(|| self.own_type(&operation.owner).substituted(bindings));
        let parameters =
            operation.parameters.iter().map(|it| match it.declared.substituted(bindings) {
                Type::Variable(_) => Type::named(&it.erased),
                known => known,
            });
        receiver.into_iter().chain(parameters).collect()
    }
}
