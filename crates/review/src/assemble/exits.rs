//! Tells which return of a method's new version is which of the old.

use crate::code::{Catalog, Exit, Outlines, RoutineId};
use crate::sides::Both;

/// Each with its number. Those on kept lines are paired first; as many others as before follow in turn.
pub fn paired_exits(
    catalog: &Catalog,
    outlines: &Outlines,
    id: RoutineId,
) -> Vec<Both<Option<(u16, Exit)>>> {
    let numbered =
        |rev| {
            Vec::from_iter((0..).zip(
                catalog.version(id, rev).map(|(_, method)| Exit::all(method)).unwrap_or_default(),
            ))
        };
    let Both { mut old, new } = Both::from_fn(numbered);
    let outline = |rev| outlines.of(catalog, id, rev).filter(|_| catalog.is_changed_main(id));
    let kept = Both::from_fn(outline)
        .zipped()
        .map(|both| both.new.kept_lines(&both.old))
        .unwrap_or_default();
    let with_partner = |exit: (u16, Exit)| {
        let line = exit.1.line.and_then(|line| kept.get(&line).copied());
        let partner = old.iter().position(|(_, it)| line.is_some() && it.line == line);
        Both { old: partner.map(|at| old.remove(at)), new: Some(exit) }
    };
    let mut pairs = Vec::from_iter(new.into_iter().map(with_partner));
    if pairs.iter().filter(|pair| pair.old.is_none()).count() == old.len() {
        pairs
            .iter_mut()
            .filter(|pair| pair.old.is_none())
            .zip(old.drain(..))
            .for_each(|(pair, exit)| pair.old = Some(exit));
    }
    pairs.extend(old.into_iter().map(|exit| Both { old: Some(exit), new: None }));
    pairs
}
