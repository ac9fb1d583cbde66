//! A partial graph: the new operations so far, as a term for each invalid call that has one.
//! Equal parts of its terms are one node, and so one object.

use std::collections::{BTreeMap, BTreeSet};

use mendel_java::api::Api;
use mendel_java::sequence::{Slot, Term};

use super::model::{Graph, Role};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wiring {
    /// By the position of the call. A statement has none if the others take in all that it gave.
    pub terms: BTreeMap<usize, Term>,
    /// Statements that set up a new object, and have no old call to stand for.
    pub settings: Vec<Term>,
}

impl Wiring {
    pub fn all(&self) -> impl Iterator<Item = &Term> {
        self.terms.values().chain(&self.settings)
    }

    /// The objects that it makes on the way to its values, each once.
    pub fn objects(&self, graph: &Graph, api: &Api) -> Vec<Term> {
        let mut found: Vec<Term> = Vec::new();
        for (call, term) in &self.terms {
            let is_object = matches!(graph.calls[*call].role, Role::Remakes(_));
            for part in term.parts().skip(usize::from(!is_object)) {
                if part.operation().is_some()
                    && !part.type_in(api).is_plain()
                    && !found.contains(part)
                {
                    found.push(part.clone());
                }
            }
        }
        found
    }

    /// Whether all that the test gave is used, and still reaches the values that it reached.
    pub fn is_faithful(&self, graph: &Graph) -> bool {
        let is_connected = |(call, term): (&usize, &Term)| {
            let effects = graph.calls[*call].effects.iter();
            let steps = Vec::from_iter(effects.filter_map(|it| self.terms.get(it)));
            let meets = |step: &&Term| {
                step.operands().iter().any(|object| term.parts().any(|it| it == object))
            };
            match steps.is_empty() {
                true => graph.given(graph.slice(*call)).is_empty() || !taken([term]).is_empty(),
                false => steps.iter().any(meets),
            }
        };
        graph.given(0..graph.calls.len()).is_subset(&taken(self.all()))
            && self.terms.iter().all(is_connected)
    }
}

/// The reusable definitions that the terms take in.
pub fn taken<'t>(terms: impl IntoIterator<Item = &'t Term>) -> BTreeSet<usize> {
    let slots = terms.into_iter().flat_map(Term::parts).filter_map(Term::slot);
    slots.filter_map(|it| if let Slot::Argument(at) = it { Some(*at) } else { None }).collect()
}
