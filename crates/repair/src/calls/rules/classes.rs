//! A class was renamed, moved, folded into another, or removed.

use std::collections::BTreeSet;

use mendel_java::api::{ApiDiff, Match};
use mendel_java::names::{package_of, simple_name};
use mendel_java::syntax::{Node, Unit};

use crate::calls::change::Change;
use crate::calls::fix::{Fix, Footing, How};
use crate::calls::world::World;

pub fn fixes<'a>(world: &World<'a>, change: &Change, sites: &[Node<'a>]) -> Vec<Fix> {
    let (diff, old) = (&world.diff, change.class());
    let is_idle = |site: &Node| site.role() == "qualifiedIdentifier";
    let matches = if sites.iter().all(is_idle) { Vec::new() } else { diff.class_matches(old) };
    let Some(best) = matches.first().map(|best| best.score) else {
        if sites.iter().any(|site| world.abandoned_lines(*site).is_some()) {
            let summary = format!("{change} is gone, so the fixture no longer makes one");
            let evidence = "the other tests do not name it";
            return vec![Fix::new(How::Class(None), Footing::Loose, summary, evidence)];
        }
        let summary = format!("{change} is gone, and its import is no longer needed");
        return vec![Fix::new(How::Class(None), Footing::Certain, summary, "nothing uses it")];
    };
    let fix = |found: Match<String>| {
        let is_partial = simple_name(old) != simple_name(&found.element)
            && lost_parts(diff, old, sites) != (0, 0);
        let (footing, evidence) = match (found.has_same_code, found.is_clear()) {
            (false, true) if is_partial => {
                (Footing::Loose, "it has a part of the old class's code")
            }
            (true, true) => (Footing::Certain, "it has the old class's code"),
            (false, true) => (Footing::Clear, "it has most of the old class's members and code"),
            (true, false) => (Footing::Loose, "it is somewhat like the old class"),
            (false, false) => (Footing::Searched, "it has taken over the old class's code"),
        };
        let summary = became(old, &found.element);
        Fix::new(How::Class(Some(found.element)), footing, summary, evidence)
            .costing(best - found.score)
    };
    matches.into_iter().map(fix).collect()
}

/// The class that resembles a removed one, if it is built so differently that it is no successor:
/// it has another name, and lacks both nested classes and members that the tests use.
pub fn look_alike(diff: &ApiDiff, class: &str, sites: &[Node]) -> Option<String> {
    let best = diff.class_matches(class).into_iter().next().filter(|it| {
        it.is_clear() && !it.has_same_code && simple_name(class) != simple_name(&it.element)
    })?;
    let (nested, members) = lost_parts(diff, class, sites);
    (nested > 0 && members > 0).then_some(best.element)
}

/// How many of the nested classes, and of the members, that the tests use nothing has succeeded.
fn lost_parts(diff: &ApiDiff, class: &str, sites: &[Node]) -> (usize, usize) {
    let mut units: Vec<&Unit> = sites.iter().map(|site| site.unit).collect();
    units.dedup_by_key(|unit| &unit.path);
    let nodes = units.into_iter().flat_map(Unit::nodes);
    let symbols =
        Vec::from_iter(nodes.filter_map(Node::symbol).filter(|it| it.class.starts_with(class)));
    let nested = format!("{class}$");
    let lost_classes = symbols.iter().filter(|it| {
        it.class.starts_with(&nested)
            && diff.is_class_removed(&it.class)
            && (diff.class_matches(&it.class).is_empty() || diff.is_replaced(&it.class))
    });
    let own = symbols.iter().filter(|it| it.class == class);
    let members = BTreeSet::from_iter(own.filter_map(|it| diff.old.operation_of(it, false)));
    let lost_members = members
        .iter()
        .filter(|it| diff.survivor(it, class).is_none() && diff.successors(it, class).is_empty());
    (BTreeSet::from_iter(lost_classes.map(|it| &it.class)).len(), lost_members.count())
}

fn became(old: &str, new: &str) -> String {
    if package_of(old) == package_of(new) && !old.contains('$') && !new.contains('$') {
        format!("{} is now {}", simple_name(old), simple_name(new))
    } else {
        format!("{old} is now {new}").replace('$', ".")
    }
}
