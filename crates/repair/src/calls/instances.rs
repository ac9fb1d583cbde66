//! Static methods that now need an object. The calls in one test class get the same object, as
//! they had the same static state, and so does any new parameter of its type there.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use mendel_java::sequence::{Kind, Operation};
use mendel_java::syntax::Node;
use mendel_java::types::Type;

use super::change::Change;
use super::discover::Sites;
use super::world::World;

impl<'a> World<'a> {
    /// One change for each class that the tests are to keep an object of.
    pub fn instances(&self, sites: &Sites<'a>) -> Sites<'a> {
        let mut by_class: BTreeMap<String, (Change, Vec<Node>)> = BTreeMap::new();
        for (change, sites) in sites {
            let Change::Member { operation, class } = change else { continue };
            if self.needs_object(operation, class) {
                let first = || (Change::Instance(Arc::clone(operation)), Vec::new());
                let home = self.diff.new_name(&operation.owner);
                by_class.entry(home).or_insert_with(first).1.extend(sites);
            }
        }
        by_class.retain(|class, (_, sites)| self.wants_field(class, sites));
        by_class.into_values().collect()
    }

    /// Whether the file gets a field with an object of the class.
    pub fn keeps_instance(&self, changes: &Sites, file: &Path, class: &str) -> bool {
        changes.iter().any(|(change, sites)| {
            matches!(change, Change::Instance(it) if self.diff.new_name(&it.owner) == class)
                && sites.iter().any(|site| site.unit.path == file)
        })
    }

    fn needs_object(&self, old: &Operation, class: &str) -> bool {
        old.is_static()
            && old.kind == Kind::Method
            && self.diff.survivor(old, class).is_some_and(|new| new.has_receiver())
    }

    /// Not for a lone call, nor if the class or the tests have a better way to an object.
    fn wants_field(&self, class: &str, sites: &[Node<'a>]) -> bool {
        let api = self.diff.new;
        let shares_file = |site: &Node| {
            sites.iter().any(|other| other != site && other.unit.path == site.unit.path)
        };
        let is_usable = |it: &&Arc<Operation>| {
            !it.has_receiver()
                && sites.iter().all(|site| api.can_use(it, &site.unit.header.package))
        };
        let (constructors, others): (Vec<_>, Vec<_>) = api
            .producers_of(class)
            .iter()
            .filter(is_usable)
            .partition(|it| it.kind == Kind::Constructor);
        let is_at_hand = |wanted: &Type, name: &str| {
            sites.iter().any(|site| !self.values_in_scope(*site, wanted, name).is_empty())
        };
        let stands_alone = |constructor: &&Arc<Operation>| {
            constructor.throws.is_empty()
                && !constructor.parameters.iter().any(|it| is_at_hand(&it.declared, &it.name))
        };
        let has_room = |site: &Node| {
            site.ancestors().filter(|it| it.is_class()).last().is_some_and(|it| it.is("CLASS"))
        };
        sites.iter().any(shares_file)
            && sites.iter().all(has_room)
            && !others.iter().any(|it| it.parameters.is_empty())
            && constructors.iter().any(stands_alone)
            && !is_at_hand(&Type::named(class), "")
    }
}
