//! A class that the tests made objects of has become an interface, or abstract.

use mendel_java::api::{ApiDiff, access};
use mendel_java::names::simple_name;
use mendel_java::sequence::{Kind, Operation};

use crate::calls::fix::{Fix, Footing, How};
use crate::calls::problem::Problem;

/// Dearer than any class or factory of main code's own.
const COST: f64 = 1.2;

/// Whether it is the constructor of such a class.
pub fn is_abstracted(diff: &ApiDiff, old: &Operation) -> bool {
    let now = diff.new.class(&old.owner).filter(|_| old.kind == Kind::Constructor);
    let is_abstract = |flags: u16| flags & (access::ABSTRACT | access::INTERFACE) != 0;
    now.is_some_and(|it| is_abstract(it.access))
        && diff.old.class(&old.owner).is_some_and(|it| !is_abstract(it.access))
}

/// An empty anonymous class, if every method of the interface has a body.
pub fn fix(problem: &Problem) -> Option<Fix> {
    let (api, class) = (problem.api(), &problem.old.owner);
    let is_complete = is_abstracted(&problem.world.diff, problem.old)
        && api.class(class)?.access & access::INTERFACE != 0
        && !api.members(class).iter().any(|it| it.is_abstract());
    let drops = !problem.inputs.is_empty();
    let summary = format!(
        "{} is now an interface, so the tests implement it{}",
        simple_name(class),
        if drops { "; no longer passes the constructor's arguments" } else { "" }
    );
    let footing = if drops { Footing::Loose } else { Footing::Guess };
    let evidence = "all its methods have a default";
    is_complete.then(|| Fix::new(How::Anonymous, footing, summary, evidence).costing(COST))
}
