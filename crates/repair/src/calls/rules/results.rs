//! The result has another type: an `Optional`, a list for an array, a wider number, a wrapper.

use mendel_java::sequence::{Kind, Operation, Slot, Term};
use mendel_java::types::Type;
use mendel_java::value::Value;

use crate::calls::fix::{Fix, Footing, How, NewResult, Offer};
use crate::calls::problem::Problem;

/// The ways to use the result of `call` as the old one was used, each with its price.
pub fn adapted(problem: &Problem, call: &Term) -> Vec<(Option<NewResult>, Offer)> {
    let api = problem.api();
    let (old, new) = (problem.result(), call.type_in(api));
    let is_unused = problem.sites.iter().all(|site| {
        site.parent().is_some_and(|it| it.is("EXPRESSION_STATEMENT"))
            || (site.is("METHOD") && new.is_void())
    });
    let is_made = problem.old.kind == Kind::Constructor && api.extends(new.name(), old.name());
    let is_inferred = matches!(new, Type::Variable(_));
    if old.is_void() || is_unused || is_made || is_inferred || api.fits(&new, &old) {
        return vec![(None, Offer::new(Term::Unknown, 0.0, Footing::Certain))];
    }
    let result = |of: &Type| Term::Input(Slot::Result, of.clone());
    let name = problem.old.plain_name();
    let mut ways = problem.conversions(&result(&new), name, &old);
    ways.extend(or_null(problem, &result(&new), &old));
    let built_forth = || {
        let makers = api
            .producers_of(new.name())
            .iter()
            .filter(|it| !it.has_receiver() && problem.can_use(it));
        let mut makers = makers
            .filter(|it| matches!(&it.parameters[..], [only] if api.fits(&old, &only.declared)));
        makers
            .next()
            .filter(|_| makers.next().is_none())
            .map(|maker| Term::apply(maker, [result(&old)]))
    };
    let forth = problem
        .conversions(&result(&old), name, &new)
        .into_iter()
        .next()
        .map(|it| it.term)
        .or_else(built_forth);
    let are_sequences =
        api.item_type(&old).zip(api.item_type(&new)).is_some_and(|(old, new)| api.fits(&new, &old));
    let retypes = are_sequences || (old.is_primitive() && new.is_primitive());
    if ways.is_empty() && retypes {
        ways.push(Offer::new(result(&new), 0.1, Footing::Clear));
    }
    let way = |way: Offer| {
        (
            Some(NewResult {
                new: new.clone(),
                back: way.term.clone(),
                forth: forth.clone(),
                retypes,
            }),
            way,
        )
    };
    ways.into_iter().map(way).collect()
}

/// Only the types say that it is the same value, so the tests have to bear it out.
pub fn unwrapped(operation: &Operation) -> Fix {
    let summary = format!("{operation} now gives what the tests took out of its result");
    Fix::new(How::Unwrap, Footing::Guess, summary, "the new result has the type of that part")
}

fn or_null(problem: &Problem, optional: &Term, old: &Type) -> Option<Offer> {
    let api = problem.api();
    let or_else = api.method(optional.type_in(api).name(), "orElse", &["java.lang.Object"])?;
    let term = Term::apply(&or_else, [optional.clone(), Term::Literal(Value::Null)]);
    // It does the same as `orElseThrow` wherever that passes, so it is no rival to that.
    api.fits(&term.type_in(api), old).then(|| Offer::new(term, 0.45, Footing::Clear))
}
