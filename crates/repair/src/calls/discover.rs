//! Finds the changes of the API that the tests' code runs into, with the sites of each.

use std::collections::BTreeMap;
use std::sync::Arc;

use mendel_java::names::package_of;
use mendel_java::syntax::{Node, Unit};

use super::change::Change;
use super::world::World;

pub type Sites<'a> = BTreeMap<Change, Vec<Node<'a>>>;

impl<'a> World<'a> {
    /// Code that compiles is edited only where a broken test reaches it, as `is_reached` says.
    pub fn changes(&self, is_reached: impl Fn(Node) -> bool) -> Sites<'a> {
        let mut sites = Sites::new();
        for unit in self.units.values() {
            let nodes = unit.nodes();
            let mut used: Vec<(Change, Node)> = nodes
                .flat_map(|node| self.changes_at(node).into_iter().map(move |it| (it, node)))
                .collect();
            used.retain(|(change, node)| {
                self.is_cut(*node) || (self.is_silent(change, *node) && is_reached(*node))
            });
            self.gather_unwrappings(&mut used);
            used.extend(self.emptied_packages(unit, &used));
            for (change, node) in used {
                sites.entry(change).or_default().push(node);
            }
        }
        sites.extend(self.instances(&sites));
        sites
    }

    /// A call, its accessors and the type of its variable make one change.
    fn gather_unwrappings(&self, used: &mut Vec<(Change, Node<'a>)>) {
        let mut all = Vec::new();
        for (change, node) in used.iter_mut().filter(|(_, node)| self.is_cut(*node)) {
            if let Change::Member { operation, .. } = change
                && let Some(unwrapping) = self.unwrapping(*node)
            {
                *change = Change::Unwrapped(Arc::clone(operation));
                all.push(unwrapping);
            }
        }
        used.retain(|(_, node)| !all.iter().any(|it| it.covers(*node)));
    }

    /// Whether the change can alter what the code does and still let it compile:
    /// a result of another type, or a method that no longer overrides.
    fn is_silent(&self, change: &Change, node: Node) -> bool {
        let Change::Member { operation, class } = change else { return false };
        let survivor = self.diff.survivor(operation, class);
        node.is("METHOD")
            || survivor.is_some_and(|new| new.erased_result() != operation.erased_result())
    }

    fn changes_at(&self, node: Node<'a>) -> Vec<Change> {
        if node.is_class() {
            let owners = self
                .unimplemented(node)
                .into_iter()
                .map(|method| Change::Unimplemented(method.owner.clone()));
            let mut changes: Vec<Change> = owners.collect();
            changes.dedup();
            return changes;
        }
        if let Some((_, missing)) =
            node.is("LAMBDA_EXPRESSION").then(|| self.outgrown(node)).flatten()
        {
            return Vec::from_iter(
                missing.first().map(|it| Change::Unimplemented(it.owner.clone())),
            );
        }
        if let Some(chain) = self.chain_with(node) {
            let class = chain.finish.erased_result();
            return Vec::from_iter((chain.end() == Some(node)).then_some(Change::Chained(class)));
        }
        let is_iterated = node.role() == "expression" && self.items_change(node.parent()).is_some();
        let member = || {
            // The loop's variable follows a result that has only other items.
            self.member_change(node).filter(|it| !(is_iterated && self.lives_on(it)))
        };
        let of_loop = || self.items_change(node.parent().filter(|_| node.role() == "variable"));
        let named = self.class_change(node).or_else(member).or_else(of_loop);
        named.into_iter().chain(self.implicit_super_change(node)).collect()
    }

    fn lives_on(&self, change: &Change) -> bool {
        matches!(change, Change::Member { operation, class } if self.diff.survivor(operation, class).is_some())
    }

    fn items_change(&self, each: Option<Node<'a>>) -> Option<Change> {
        let (diff, each) = (&self.diff, each.filter(|it| it.is("ENHANCED_FOR_LOOP"))?);
        let (source, old) = (each.child("expression")?, self.type_of(each.child("variable")?));
        let method = self.operation(source).and_then(|it| diff.survivor(&it, &it.owner));
        let method = method.filter(|it| !it.result.has_variable());
        let now = method.as_ref().map_or(self.type_of(source), |it| it.result.clone());
        let class = diff.new.class(now.name()).map(|it| it.name.clone());
        let class = class.or(method.map(|it| it.owner.clone()))?;
        let new = diff.new.item_type(&now).filter(|it| !self.fits(it, &old))?;
        Some(Change::Items { class, old, new })
    }

    fn class_change(&self, node: Node) -> Option<Change> {
        let diff = &self.diff;
        if node.is("PARAMETERIZED_TYPE") {
            let class = &diff.old.class(&node.child("type")?.symbol()?.class)?.name;
            let new = &diff.new.class(&diff.new_name(class))?.name;
            let differs =
                diff.old.type_parameters(class).len() != diff.new.type_parameters(new).len();
            return differs.then(|| Change::TypeParameters(class.clone()));
        }
        let class = &node.symbol().filter(|symbol| node.is_name() && symbol.is_class())?.class;
        diff.is_class_removed(class).then(|| Change::Class(class.clone()))
    }

    fn emptied_packages(&self, unit: &'a Unit, used: &[(Change, Node)]) -> Vec<(Change, Node<'a>)> {
        let is_used =
            |package: &str| used.iter().any(|(change, _)| package_of(change.class()) == package);
        let imports = unit.header.imports.iter().filter(|import| {
            import.last_name() == "*"
                && !is_used(import.qualifier())
                && self.diff.is_package_removed(import.qualifier())
        });
        imports
            .filter_map(|it| {
                Some((Change::Package(it.qualifier().into()), unit.node_at(it.span.start)?))
            })
            .collect()
    }
}
