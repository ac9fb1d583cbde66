//! Choosing what type variables stand for, so that every call has plain types.

use mendel_java::api::Api;
use mendel_java::types::{Bindings, Type};

pub(super) const STRING: &str = "java.lang.String";

/// Binds the variables that are still free to the simplest types within their bounds.
pub(super) fn complete(api: &Api, variables: &[(String, Type)], bindings: &mut Bindings) {
    for (name, bound) in variables {
        if !bindings.contains_key(name) {
            let chosen = simplest(api, &bound.substituted(bindings));
            bindings.insert(name.clone(), chosen);
        }
    }
}

fn simplest(api: &Api, bound: &Type) -> Type {
    let raw = Type::named(&bound.erased());
    let simple =
        [STRING, "java.lang.Integer"].map(Type::named).into_iter().find(|it| api.fits(it, &raw));
    if simple.is_some() || !bound.has_variable() {
        return simple.unwrap_or_else(|| bound.upper_bound());
    }
    // A bound such as `T extends Node<T>` is met only by a class that names itself.
    let names_itself = |class: &Type| {
        let seen = api.as_super(class, raw.name());
        seen.is_some_and(|seen| seen.arguments().first() == Some(class))
    };
    let own = api.classes().filter(|it| api.can_name(&it.name, "")).map(|it| Type::named(&it.name));
    own.chain([Type::named("java.util.concurrent.TimeUnit")]).find(names_itself).unwrap_or(raw)
}

/// The class with the simplest type arguments, other than those that `bindings` has.
pub(super) fn instance(api: &Api, class: &str, mut bindings: Bindings) -> Type {
    complete(api, &api.type_parameters(class), &mut bindings);
    api.own_type(class).substituted(&bindings)
}

/// A type that fits `wanted` and has no wildcard as a direct argument.
pub(super) fn without_wildcards(api: &Api, wanted: &Type) -> Type {
    if wanted.arguments().is_empty() {
        return wanted.clone();
    }
    let bounds = api.type_parameters(wanted.name());
    let plain = |(index, argument): (usize, &Type)| match argument {
        Type::Wildcard { bound: Some(bound), .. } => (**bound).clone(),
        Type::Wildcard { .. } => simplest(api, bounds.get(index).map_or(&Type::ANY, |it| &it.1)),
        other => other.clone(),
    };
    Type::generic(wanted.name(), wanted.arguments().iter().enumerate().map(plain).collect())
}

/// Every class that the type names, as often as it does.
pub(super) fn classes_in(of: &Type) -> Vec<&str> {
    match of {
        Type::Named { name, arguments } => {
            [name.as_str()].into_iter().chain(arguments.iter().flat_map(classes_in)).collect()
        }
        Type::Array(inner) | Type::Wildcard { bound: Some(inner), .. } => classes_in(inner),
        Type::Variable(_) | Type::Wildcard { .. } => Vec::new(),
    }
}
