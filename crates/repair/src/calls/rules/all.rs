//! Hands each change to the rules for its kind.

use mendel_java::api::Vocabulary;

use super::{chains, classes, generics, instance, items, member, overloads, results, stubs};
use crate::calls::change::Change;
use crate::calls::discover::Sites;
use crate::calls::fix::Fix;
use crate::calls::problem::Problem;
use crate::calls::world::World;

/// Cheapest first. `executed` is what the tests that use the change ran on the old side.
pub fn fixes<'a>(
    world: &'a World<'a>,
    change: &'a Change,
    changes: &'a Sites<'a>,
    executed: &'a Vocabulary,
) -> Vec<Fix> {
    let sites = changes.get(change).map_or(&[][..], Vec::as_slice);
    let problem = |old, class| Problem::new(world, old, class, sites, changes, executed);
    let mut fixes = match change {
        Change::Member { operation, class } => member::fixes(&problem(operation, class)),
        Change::Instance(operation) => instance::fixes(problem(operation, &operation.owner)),
        Change::Ambiguous(operation) => overloads::fixes(operation),
        Change::Unwrapped(operation) => vec![results::unwrapped(operation)],
        Change::Chained(class) => vec![chains::fix(class)],
        Change::Items { old, new, .. } => items::fixes(world, old, new, sites),
        Change::TypeParameters(class) => generics::fixes(&world.diff, class),
        Change::Unimplemented(class) => stubs::added_methods(class),
        Change::Class(_) | Change::Package(_) => classes::fixes(world, change, sites),
        Change::Flow(_) => Vec::new(),
    };
    fixes.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    fixes
}
