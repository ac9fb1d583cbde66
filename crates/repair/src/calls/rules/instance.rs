//! The ways to make the object that the calls of once static methods share.

use mendel_java::names::simple_name;
use mendel_java::sequence::Term;
use mendel_java::types::Type;

use crate::calls::fix::{Fix, Footing, How, Offer};
use crate::calls::problem::Problem;

const DEPTH: usize = 2;

pub fn fixes(mut problem: Problem) -> Vec<Fix> {
    // A field is made before any call, so it cannot use what the calls pass.
    problem.inputs.clear();
    let home = problem.home();
    let fix = |offer: Offer| {
        let term = offer.term;
        let summary =
            format!("{} now needs an object, so the tests keep {term}", simple_name(&home));
        let footing = if term.operands().is_empty() { Footing::Clear } else { Footing::Guess };
        Fix::new(How::Keep(term), footing, summary, "it is the simplest way to make one")
            .costing(offer.cost)
    };
    let stands_alone = |offer: &Offer| {
        offer.term.is_closed()
            && offer.term.parts().filter_map(Term::operation).all(|it| it.throws.is_empty())
    };
    problem.built(&Type::named(&home), DEPTH).into_iter().filter(stands_alone).map(fix).collect()
}
