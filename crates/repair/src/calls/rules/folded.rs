//! A field that was assigned, or set by a method, is now given to the constructor.

use mendel_java::sequence::Kind;

use crate::calls::fix::{Fix, Footing, How};
use crate::calls::problem::{Problem, UNRELATED};

/// Dearer than a setter, which changes less of the test.
const COST: f64 = 0.15;

pub fn fixes(problem: &Problem) -> Vec<Fix> {
    let old = problem.old;
    let [_receiver, value] = problem.inputs.as_slice() else { return Vec::new() };
    if !old.has_receiver() || !old.result.is_void() {
        return Vec::new();
    }
    let mut fixes = Vec::new();
    let constructors = problem.api().members(&problem.home()).into_iter();
    for constructor in constructors.filter(|it| it.kind == Kind::Constructor && problem.can_use(it))
    {
        for (position, parameter) in constructor.parameters.iter().enumerate() {
            let distance = problem.distance(value, &constructor, position);
            if distance < UNRELATED / 2.0 && problem.world.fits(&value.passed, &parameter.declared)
            {
                let summary = format!("{old} is now set by {constructor}");
                let how = How::Fold { constructor: constructor.clone(), position };
                fixes.push(
                    Fix::new(
                        how,
                        Footing::Guess,
                        summary,
                        "the constructor stores it in the same field",
                    )
                    .costing(COST + distance),
                );
            }
        }
    }
    fixes
}
