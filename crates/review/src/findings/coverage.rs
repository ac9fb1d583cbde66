//! Changed code that no test runs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use mendel_java::api::access::PRIVATE;

use super::all::Found;
use crate::assemble::Impact;
use crate::code::{Outlines, RoutineId};
use crate::result::Kind;
use crate::sides::{Both, Rev};

const MOST_LINES: usize = 5;

/// The lines of a method and of its lambdas that hold code.
#[derive(Default)]
struct Lines {
    run: BTreeSet<u32>,
    unrun: BTreeSet<u32>,
}

pub fn untested_changes(impact: &Impact, outlines: &Outlines) -> Vec<Found> {
    let catalog = impact.lab.catalog;
    let mut methods: BTreeMap<RoutineId, Both<Lines>> = BTreeMap::new();
    // Of a module whose tests the user has left out, nobody knows what they run.
    let is_left_out = |id: RoutineId| {
        let new = catalog.version(id, Rev::New);
        new.is_some_and(|it| impact.lab.builds.module(Rev::New, it.0.module).test_run.is_left_out)
    };
    for id in catalog.all().filter(|&id| catalog.is_changed_main(id) && !is_left_out(id)) {
        let lines = methods.entry(catalog.get(id).holder).or_default();
        for (rev, (class, method)) in
            Rev::BOTH.into_iter().filter_map(|rev| Some((rev, catalog.version(id, rev)?)))
        {
            let ran = Vec::from_iter(
                impact
                    .survey
                    .native(rev)
                    .into_iter()
                    .filter_map(|run| run.lines.get(&class.info.name)),
            );
            for line in method.instructions.iter().filter_map(|it| it.line) {
                if ran.iter().any(|it| it.contains(&line)) {
                    &mut lines[rev].run
                } else {
                    &mut lines[rev].unrun
                }
                .insert(line);
            }
        }
    }
    impact.lab.unprobed().for_each(|id| drop(methods.remove(&catalog.get(id).holder)));
    // A refactoring moves untested lines about without adding to them.
    let mut growth: BTreeMap<Option<&Path>, isize> = BTreeMap::new();
    for (&id, lines) in &methods {
        *growth.entry(catalog.latest(id).1.file.as_deref()).or_default() +=
            lines.new.unrun.len() as isize - lines.old.unrun.len() as isize;
    }
    let found = |(&id, lines): (&RoutineId, &Both<Lines>)| {
        let (class, method) = catalog.version(id, Rev::New)?;
        let outline = outlines.of(catalog, id, Rev::New).filter(|it| it.is_written())?;
        let finding = |line, message| Found::new(Kind::UntestedChange, id, Some(line), message);
        if !impact.survey.native(Rev::New).iter().any(|run| run.usages.contains_key(&id)) {
            // It is there so that the class is never made.
            let is_guard = method.name == "<init>"
                && method.access & PRIVATE != 0
                && method.descriptor == "()V";
            return (!is_guard)
                .then(|| finding(*outline.place.lines.start(), "No test calls it.".to_owned()));
        }
        let changed = outline.changed_lines(outlines.of(catalog, id, Rev::Old).as_ref());
        let unrun = Vec::from_iter(lines.new.unrun.intersection(&changed).copied());
        let is_news = lines.new.run.is_disjoint(&changed) || growth[&class.file.as_deref()] > 0;
        Some(finding(
            *unrun.first().filter(|_| is_news)?,
            format!("No test runs the changed {}.", spelled(&unrun)),
        ))
    };
    methods.iter().filter_map(found).collect()
}

fn spelled(lines: &[u32]) -> String {
    let shown = Vec::from_iter(lines.iter().take(MOST_LINES).map(u32::to_string)).join(", ");
    match lines.len() {
        1 => format!("line {shown}"),
        count if count <= MOST_LINES => format!("lines {shown}"),
        count => format!("lines {shown} and {} more", count - MOST_LINES),
    }
}
