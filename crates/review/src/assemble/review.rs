//! The list of methods, with their places and neighbours, and all else that a review holds.

use std::collections::{BTreeMap, BTreeSet};

use super::impact::Impact;
use super::notes::notes;
use crate::code::{Outlines, RoutineId, label, method_id};
use crate::findings::Found;
use crate::result::{Edit, FileTexts, Finding, Method, Neighbours, Review};
use crate::sides::{Both, Rev};

/// Of each kind, among those that are not affected themselves.
const MOST_NEIGHBOURS: usize = 6;

pub fn assemble(impact: &Impact, outlines: &Outlines, found: Vec<Found>) -> Review {
    let Impact { lab, survey, comparison, .. } = *impact;
    let catalog = lab.catalog;
    let id_of = |id: RoutineId| {
        let (_, class, method) = catalog.latest(id);
        method_id(&class.info, method)
    };
    let is_suppressed =
        |kind, id| lab.job.options.suppressions.iter().any(|it| it.covers(kind, &id_of(id)));
    let (suppressed, found): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|it| is_suppressed(it.kind, it.method));

    let is_edited = |id: RoutineId| match catalog.get(id).edit {
        Edit::None => false,
        Edit::Modified => true,
        // Every new class comes with methods that javac writes.
        Edit::Added | Edit::Removed => {
            outlines.of(catalog, id, catalog.latest(id).0).is_some_and(|it| it.is_written())
        }
    };
    let is_affected = |&id: &RoutineId| {
        is_edited(id) || comparison.has_changed(id) || impact.invariants.contains_key(&id)
    };
    let holders = catalog.all().filter(|&id| catalog.get(id).holder == id);
    let affected =
        BTreeSet::from_iter(holders.filter(is_affected).chain(found.iter().map(|it| it.method)));
    let mut listed = affected.clone();
    for around in affected.iter().flat_map(|&id| impact.graph.around(id)) {
        let mut others = Vec::from_iter(around.difference(&affected).copied());
        others.sort_by_key(|&id| catalog.get(id).is_test);
        listed.extend(others.into_iter().take(MOST_NEIGHBOURS));
    }
    let mut listed = Vec::from_iter(listed);
    listed.sort_by_cached_key(|&id| id_of(id));
    let positions = BTreeMap::from_iter(listed.iter().copied().zip(0..));

    let methods =
        Vec::from_iter(listed.iter().map(|&id| {
            method(impact, outlines, id, neighbours(impact, id, &affected, &positions))
        }));
    let places = methods.iter().flat_map(|it| it.old_place.iter().chain(&it.new_place));
    let texts = |file| {
        let Both { old, new } =
            catalog.programs.map(|program| program.texts.get(file).map(|text| text.to_string()));
        (std::path::PathBuf::clone(file), FileTexts { old, new })
    };
    let findings = Vec::from_iter(found.into_iter().map(|it| Finding {
        kind: it.kind,
        method: positions[&it.method],
        line: it.line,
        message: it.message,
        test: it.test,
        code: it.code,
        fault: it.fault,
    }));
    let ran = survey.native(Rev::New).into_iter().flat_map(|run| run.tests.values());
    let mut review = Review {
        files: BTreeSet::from_iter(places.map(|place| &place.file))
            .into_iter()
            .map(texts)
            .collect(),
        methods,
        findings,
        suppressed: suppressed.len(),
        verdicts: comparison.verdicts.clone(),
        tests_run: ran.filter(|seen| seen.outcome.passes().is_some()).count(),
        notes: notes(impact),
        ..Review::default()
    };
    review.sort_findings();
    review
}

fn method(impact: &Impact, outlines: &Outlines, id: RoutineId, neighbours: Neighbours) -> Method {
    let (catalog, builds) = (impact.lab.catalog, impact.lab.builds);
    let (rev, class, method) = catalog.latest(id);
    let places = Both::from_fn(|rev| outlines.of(catalog, id, rev).map(|it| it.place));
    Method {
        id: method_id(&class.info, method),
        label: label(&class.info, method),
        module: (builds.sides[rev].build.modules.len() > 1)
            .then(|| builds.module(rev, class.module).name.clone()),
        is_test: class.is_test,
        edit: catalog.get(id).edit,
        old_place: places.old,
        new_place: places.new,
        differences: impact.comparison.differences(id),
        invariants: impact.invariants.get(&id).cloned().unwrap_or_default(),
        neighbours,
    }
}

fn neighbours(
    impact: &Impact,
    id: RoutineId,
    affected: &BTreeSet<RoutineId>,
    positions: &BTreeMap<RoutineId, usize>,
) -> Neighbours {
    let mut omitted = 0;
    let [callers, callees, before, after] = impact.graph.around(id).each_ref().map(|around| {
        let others = around
            .difference(affected)
            .filter_map(|id| positions.get(id))
            .take(2 * MOST_NEIGHBOURS);
        let mut shown = Vec::from_iter(
            around.intersection(affected).map(|id| &positions[id]).chain(others).copied(),
        );
        shown.sort_unstable();
        omitted += around.len() - shown.len();
        shown
    });
    Neighbours { callers, callees, before, after, omitted }
}
