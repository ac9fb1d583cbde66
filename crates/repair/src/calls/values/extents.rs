//! A new length or end, which takes in the whole of an array, text or collection that is passed.

use mendel_java::sequence::{Slot, Term};
use mendel_java::types::Type;

use crate::calls::fix::{Footing, Offer};
use crate::calls::flow::is_simple;
use crate::calls::problem::{Input, Problem, argument_at};

/// Alone or after the argument's name, since a `bufferSize` or `maxLength` is something else.
const EXTENTS: [&str; 8] = ["len", "length", "size", "count", "end", "endindex", "to", "toindex"];

impl Problem<'_> {
    pub fn whole_extents(&self, wanted: &Type, name: &str) -> Vec<Offer> {
        let name = name.to_lowercase();
        let is_measured = |input: &Input| {
            let word = name.strip_prefix(&input.name.to_lowercase()).unwrap_or(&name);
            wanted.name() == "int" && (EXTENTS.contains(&word) || EXTENTS.contains(&name.as_str()))
        };
        let inputs = self.inputs.iter().filter(|it| is_measured(it) && self.can_be_repeated(it));
        let lengths = inputs.filter_map(|it| self.length_of(it.term()));
        lengths.map(|it| Offer::new(it, 0.22, Footing::Guess)).collect()
    }

    fn can_be_repeated(&self, input: &Input) -> bool {
        let Slot::Argument(index) = input.slot else { return false };
        let is_spread = self.old.is_varargs() && index + 1 == self.old.parameters.len();
        !is_spread && self.sites.iter().all(|site| argument_at(*site, index).is_some_and(is_simple))
    }

    fn length_of(&self, value: Term) -> Option<Term> {
        let (api, of) = (self.api(), value.type_in(self.api()));
        if of.element().is_some() {
            return Some(Term::Operator("length", vec![value]));
        }
        let measures = [("java.lang.String", "length"), ("java.util.Collection", "size")];
        let (class, name) = measures.into_iter().find(|it| api.extends(of.name(), it.0))?;
        Some(Term::apply(&api.method(class, name, &[])?, [value]))
    }
}

/// Whether a call passes an argument's length but not the argument, for which that is no stand-in.
pub fn measures_what_it_drops(call: &Term) -> bool {
    let is_length = |term: &&Term| {
        let name = term.operation().filter(|it| it.owner.starts_with("java.")).map(|it| &*it.name);
        matches!(term, Term::Operator("length", _)) || matches!(name, Some("length" | "size"))
    };
    let (lengths, others): (Vec<&Term>, Vec<&Term>) = call.operands().iter().partition(is_length);
    let passed = Vec::from_iter(others.into_iter().flat_map(Term::consumed));
    lengths.into_iter().flat_map(Term::consumed).any(|slot| !passed.contains(&slot))
}
