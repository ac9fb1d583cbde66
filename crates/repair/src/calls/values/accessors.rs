//! Takes a value out of an object of main code, by a method without parameters or by a field.

use std::sync::Arc;

use mendel_java::api::Api;
use mendel_java::api::similarity::{has_words, of_words};
use mendel_java::names::simple_name;
use mendel_java::sequence::{Kind, Operation, Term};
use mendel_java::syntax::Node;
use mendel_java::types::Type;

use crate::calls::fix::{Footing, Offer};

/// A class with more accessors than this is no mere wrapper of a value.
const MOST_OF_A_WRAPPER: usize = 5;

pub fn accessors(api: &Api, site: Node, value: &Term, name: &str, wanted: &Type) -> Vec<Offer> {
    let from = value.type_in(api);
    let members = api.class(from.name()).map(|class| api.members(&class.name)).unwrap_or_default();
    let is_accessor = |it: &&Arc<Operation>| {
        it.has_receiver()
            && it.parameters.is_empty()
            && api.can_use(it, &site.unit.header.package)
            && !matches!(&*it.name, "hashCode" | "clone")
            && (api.class(&it.owner).is_some() || it.name == "name")
    };
    let accessors = Vec::from_iter(members.iter().filter(is_accessor));
    // Any flag or number of a rich object would fit, so there the name has to say which.
    let needs_name = wanted.is_plain() && accessors.len() > MOST_OF_A_WRAPPER;
    let fits = |accessor: &&Arc<Operation>| {
        let known = Term::apply(accessor, [value.clone()]).type_in(api);
        api.fits(&known, wanted) && (!wanted.is_plain() || known.boxed() == wanted.boxed())
    };
    let fitting = Vec::from_iter(accessors.into_iter().filter(fits));
    let is_meant = |it: &Operation| match wanted.is_plain() {
        true => !needs_name || of_words(&it.name, name) > 0.0,
        // Of several ways to the old type, most do something of their own to the value.
        false => {
            fitting.len() == 1 || of_words(&it.name, name) > 0.5 || is_neutral(api, it, wanted)
        }
    };
    let offer = |accessor: &&Arc<Operation>| {
        let cost = 0.3 - 0.2 * of_words(&accessor.name, name)
            + if accessor.name == "toString" { 0.15 } else { 0.0 };
        Offer::new(Term::apply(accessor, [value.clone()]), cost, Footing::Guess)
    };
    fitting.iter().filter(|it| is_meant(it)).map(offer).collect()
}

/// Whether it only hands out a value, or finishes what earlier calls have described.
pub fn is_neutral(api: &Api, accessor: &Operation, wanted: &Type) -> bool {
    const FINISHES: [&str; 14] = [
        "apply", "build", "collect", "create", "done", "end", "execute", "finish", "make", "merge",
        "result", "select", "unwrap", "value",
    ];
    let read = api.body(accessor).only_expression().and_then(Term::operation);
    FINISHES.contains(&accessor.name.as_str())
        || ["get", "to", "as"].iter().any(|start| {
            let rest = accessor.name.strip_prefix(start);
            rest.is_some_and(|it| it.is_empty() || it.starts_with(char::is_uppercase))
        })
        || has_words(simple_name(wanted.name()), &accessor.name)
        || accessor.is_field()
        || read.is_some_and(|it| it.kind == Kind::Read)
}
