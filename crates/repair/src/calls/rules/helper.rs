//! A class left main code, and tests of other things still use it as a tool.

use std::collections::BTreeMap;

use mendel_java::names::{outermost, package_of, simple_name};
use mendel_java::source::SourceText;
use mendel_java::syntax::{Node, Unit};

use super::classes::look_alike;
use crate::calls::change::Change;
use crate::calls::discover::Sites;
use crate::calls::fix::{Fix, Footing, How};
use crate::calls::obstacles::is_in_stand_in;
use crate::calls::world::World;
use crate::lab::Side;

/// How many variables and helpers a value is followed through.
const MOST_HOPS: usize = 4;

/// The fix for each class that is to move. Its members then need none, and leave `sites`.
pub fn revived<'a>(world: &World<'a>, old: &Side, sites: &mut Sites<'a>) -> BTreeMap<Change, Fix> {
    let classes = sites.iter().filter(|(change, _)| matches!(change, Change::Class(_)));
    let fixes: BTreeMap<Change, Fix> = classes
        .filter_map(|(change, sites)| {
            Some((change.clone(), copy(world, old, change.class(), sites)?))
        })
        .collect();
    sites.retain(|change, _| {
        let outermost = outermost(change.class());
        fixes.contains_key(change) || !fixes.keys().any(|moved| moved.class() == outermost)
    });
    fixes
}

/// Copies the class into the tests. Its own tests are no reason to, since they are obsolete,
/// unless the other choice is to point them at a class that is only a look-alike.
fn copy<'a>(world: &World<'a>, old: &Side, class: &str, sites: &[Node<'a>]) -> Option<Fix> {
    let (lab, name) = (world.broken.lab, simple_name(class));
    let is_renamed = !world.diff.class_matches(class).is_empty() && !world.diff.is_replaced(class);
    let is_own_test = |site: &Node| {
        site.unit.path.file_stem().is_some_and(|it| it.to_string_lossy().contains(name))
    };
    let look_alike = look_alike(&world.diff, class, sites);
    let serves_others =
        || !is_renamed && !sites.iter().any(is_own_test) && is_tool(world, class, sites);
    if class.contains('$') || (look_alike.is_none() && !serves_others()) {
        return None;
    }
    let source = old.text(&old.main_file(class)?, &lab.module.encoding)?;
    let roots = &lab.module.test.as_ref()?.source_roots;
    let root = roots
        .iter()
        .map(|root| lab.side.relative(root))
        .find(|root| sites[0].unit.path.starts_with(root))?;
    let file = root.join(package_of(class).replace('.', "/")).join(format!("{name}.java"));
    if lab.sources.borrow().get(&file).is_some() {
        return None;
    }
    lab.sources.borrow_mut().insert(file.clone(), SourceText::decode(b"", &lab.module.encoding));
    let mut summary = format!("{name} has left main code, and moves to the tests that use it");
    summary.extend(
        look_alike.iter().map(|it| format!("; {} lacks parts that they use", simple_name(it))),
    );
    let footing = if look_alike.is_some() { Footing::Loose } else { Footing::Guess };
    let how = How::Revive { file, text: source.text().into() };
    Some(Fix::new(how, footing, summary, "it is the old class itself"))
}

/// Whether the tests only use the class to make things for other code. What one of its own
/// methods returns must never reach an assertion, or else it is itself under test.
fn is_tool<'a>(world: &World<'a>, class: &str, sites: &[Node<'a>]) -> bool {
    let mut units: Vec<&Unit> = sites.iter().map(|site| site.unit).collect();
    units.dedup_by_key(|unit| &unit.path);
    let is_own = |node: &Node| node.is_call() && node.symbol().is_some_and(|it| it.class == class);
    let calls = units.into_iter().flat_map(Unit::nodes).filter(is_own);
    let calls = Vec::from_iter(calls);
    let only_serves_stubs = !calls.is_empty() && calls.iter().all(|it| is_in_stand_in(*it));
    let ends: Vec<Node> =
        calls.into_iter().flat_map(|call| takers(world, call, MOST_HOPS)).collect();
    let table = world.broken.lab.table();
    let is_surviving =
        |call: &Node| call.symbol().is_some_and(|it| world.diff.new.class(&it.class).is_some());
    // Main code that asked for the class by name cannot be given a copy of it.
    let asks_for_it =
        |call: &Node| call.symbol().is_some_and(|it| it.parameters.iter().any(|it| it == class));
    let parents = world.diff.old.lineage(class);
    parents.len() == 1
        && (only_serves_stubs || ends.iter().any(is_surviving))
        && !ends.iter().any(|it| table.is_assertion_call(*it) || asks_for_it(it))
}

/// The calls of main code, and the assertions, that a value ends up in.
fn takers<'a>(world: &World<'a>, value: Node<'a>, hops: usize) -> Vec<Node<'a>> {
    let is_end = |call: &Node| {
        let is_main = call.symbol().is_some_and(|it| world.diff.new.class(&it.class).is_some());
        call.is_call() && (is_main || world.broken.lab.table().is_assertion_call(*call))
    };
    let outer = || value.ancestors().take_while(|it| !it.is("BLOCK"));
    if let Some(end) = outer().skip(1).find(is_end) {
        return vec![end];
    }
    let returning = outer().find(|it| it.is("RETURN")).and_then(|it| it.enclosing("METHOD"));
    let carrier = outer().find_map(|it| world.target_of(it)).or(returning).filter(|_| hops > 0);
    let uses = carrier.map(|it| world.uses_of(it)).unwrap_or_default();
    uses.into_iter().flat_map(|it| takers(world, it, hops - 1)).collect()
}
