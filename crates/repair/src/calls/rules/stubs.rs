//! An interface or abstract class that the tests implement gained or lost a method.

use std::sync::Arc;

use mendel_java::names::simple_name;
use mendel_java::sequence::Operation;
use mendel_java::syntax::Node;

use crate::calls::fix::{Fix, Footing, How};
use crate::calls::problem::Problem;
use crate::calls::world::World;

/// A method that throws shows that no test depends on what it would return.
pub fn added_methods(class: &str) -> Vec<Fix> {
    let summary = |what| {
        format!(
            "{} has new abstract methods, which the tests' classes now {what}",
            simple_name(class)
        )
    };
    vec![
        Fix::new(
            How::Implement { throws: true },
            Footing::Clear,
            summary("declare"),
            "no test needs their results",
        ),
        Fix::new(
            How::Implement { throws: false },
            Footing::Guess,
            summary("answer with empty values"),
            "the new code calls them",
        )
        .costing(1.0),
    ]
}

pub fn removed_method(problem: &Problem) -> Option<Fix> {
    let summary = format!("{} is gone, so nothing overrides it", problem.old);
    let is_overridden = problem.sites.iter().any(|site| site.is("METHOD"));
    is_overridden.then(|| {
        Fix::new(How::DropOverride, Footing::Guess, summary, "nothing has taken its place")
    })
}

impl<'a> World<'a> {
    /// The method that a lambda implements, and the others that its interface now asks for.
    pub fn outgrown(&self, lambda: Node<'a>) -> Option<(Arc<Operation>, Vec<Arc<Operation>>)> {
        let old = self.used_operation(lambda)?;
        let own = self.diff.survivor(&old, &old.owner)?;
        let mut missing = self.diff.new.members(self.type_of(lambda).name());
        missing.retain(|it| it.is_abstract() && *it != own && it.name != "equals");
        (!missing.is_empty()).then_some((own, missing))
    }

    /// The abstract methods of the new code that a concrete class of the tests lacks.
    pub fn unimplemented(&self, class: Node<'a>) -> Vec<Arc<Operation>> {
        let is_concrete = |node: Node| {
            !node.is("INTERFACE") && node.symbol().is_some_and(|it| !it.has_modifier("abstract"))
        };
        let Some(symbol) = class.symbol().filter(|_| is_concrete(class)) else { return Vec::new() };
        let own_parents =
            Vec::from_iter(symbol.supertypes.iter().filter_map(|name| self.class_node(name)));
        let diff = &self.diff;
        let parents =
            Vec::from_iter(symbol.supertypes.iter().filter(|name| diff.old.class(name).is_some()));
        if parents.is_empty() || own_parents.iter().any(|parent| is_concrete(*parent)) {
            return Vec::new();
        }
        let methods = own_parents
            .iter()
            .chain([&class])
            .flat_map(|it| it.children())
            .filter(|it| it.is("METHOD"));
        let mut covered = Vec::new();
        for method in methods.clone().filter_map(|method| self.overridden(method)) {
            let successor =
                || Some(diff.successors(&method, &method.owner).into_iter().next()?.element);
            covered.extend(diff.survivor(&method, &method.owner).or_else(successor));
        }
        let inherited =
            symbol.supertypes.iter().flat_map(|name| diff.new.members(&diff.new_name(name)));
        let (mut missing, concrete): (Vec<_>, Vec<_>) = inherited.partition(|it| it.is_abstract());
        covered.extend(concrete);
        let was_abstract = |new: &Operation| {
            parents
                .iter()
                .flat_map(|it| diff.old.members(it))
                .any(|old| old.is_abstract() && diff.is_same_member(&old, new))
        };
        missing.retain(|new| {
            let is_declared = methods
                .clone()
                .filter_map(Node::symbol)
                .any(|it| it.name == new.name && it.parameters == new.erased_parameters());
            let is_covered = covered
                .iter()
                .any(|it| it.name == new.name && it.erased_parameters() == new.erased_parameters());
            covered.push(Arc::clone(new));
            diff.new.class(&new.owner).is_some()
                && !is_declared
                && !is_covered
                && !was_abstract(new)
        });
        missing
    }
}
