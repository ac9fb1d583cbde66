//! Aims the generator at the changed methods, for inputs on which the sides differ and for the tests
//! that findings call for.

use std::collections::{BTreeMap, BTreeSet};

use mendel_bytecode::MemberRef;
use mendel_generate::contrast::{Change, ChangedMethod, Contrasted, contrast};
use mendel_generate::{GenerateError, Options};
use mendel_java::names::outermost;
use mendel_project::Shard;

use crate::assemble::Impact;
use crate::code::{Catalog, Outlines, RoutineId, label};
use crate::error::Result;
use crate::findings::Found;
use crate::job::STAGE_OF_SEARCH;
use crate::result::{Edit, Kind, TestFile};
use crate::sides::Rev;

const MOST_OFFERED: usize = 3;

/// Adds to `found`, and returns the offered files and some notes.
pub fn search(
    impact: &Impact,
    outlines: &Outlines,
    options: &Options,
    found: &mut Vec<Found>,
) -> Result<(Vec<TestFile>, Vec<String>)> {
    let (lab, catalog) = (impact.lab, impact.lab.catalog);
    lab.job.progress.stage(STAGE_OF_SEARCH);
    lab.builds.sides.iter().try_for_each(|side| side.restore_main())?;
    let job = lab.job.with(options.clone());
    let lacks = |it: &Found| matches!(it.kind, Kind::UntestedChange | Kind::ConstantResult);
    let lacking = BTreeSet::from_iter(found.iter().filter(|it| lacks(it)).map(|it| it.method));
    let mut classes: BTreeMap<&str, Vec<RoutineId>> = BTreeMap::new();
    for id in catalog.all().filter(|&id| catalog.version(id, Rev::New).is_some()) {
        if catalog.is_changed_main(id) || lacking.contains(&catalog.get(id).holder) {
            classes.entry(top_level(catalog, id)).or_default().push(id);
        }
    }
    let (mut offers, mut unreached, mut notes) = (Vec::new(), BTreeSet::new(), Vec::new());
    let (is_alone, mut has_searched) = (classes.len() == 1, false);
    for (class, ids) in classes.into_iter().filter(|it| lab.job.options.shard.owns_class(it.0)) {
        let methods =
            ids.iter().map(|&id| changed_method(impact, outlines, id, &lacking)).collect();
        let initializer = ids.iter().position(|&id| catalog.latest(id).2.name == "<clinit>");
        let change = Change {
            class: class.into(),
            methods,
            cause_of_others: initializer.or(is_alone.then_some(0)),
            entrance: entrance(impact, class, &ids),
            tests: tests_of(impact, class),
        };
        let sides = &lab.builds.sides;
        let Contrasted { disagreements, reached, file, tests } =
            match contrast(&job, &sides.old, &sides.new, &change) {
                Err(
                    error @ (GenerateError::NoFramework { .. } | GenerateError::NoSuchClass { .. }),
                ) => {
                    notes.push(format!("No input was searched for in {class}: {error}"));
                    continue;
                }
                other => other?,
            };
        has_searched |= !reached.is_empty();
        let holder = |position: usize| catalog.get(ids[position]).holder;
        for it in disagreements {
            let message =
                format!("The last line {} on the old code, and {} on the new.", it.was, it.now);
            let line = change.methods[it.method].lines.first().copied();
            found.push(Found {
                code: it.code,
                ..Found::new(Kind::DifferingInput, holder(it.method), line, message)
            });
        }
        for finding in found.iter_mut().filter(|it| lacks(it)) {
            let own =
                tests.iter().filter(|it| it.methods.iter().any(|&it| holder(it) == finding.method));
            // A one-sided return is helped only by a test that goes another way there.
            let is_inside = |line: &u32| {
                outlines
                    .of(catalog, finding.method, Rev::New)
                    .is_some_and(|it| it.place.lines.start() != line)
            };
            let line =
                finding.line.filter(|it| finding.kind == Kind::ConstantResult && is_inside(it));
            let own = own.filter(|it| line.is_none_or(|line| it.lines.contains(&line)));
            let blocks = Vec::from_iter(own.take(MOST_OFFERED).map(|it| it.code.clone()));
            finding.code.extend(blocks.join(&String::new()));
        }
        let missed = (0..ids.len()).filter(|it| !reached.contains(it) && holder(*it) == ids[*it]);
        unreached.extend(
            missed
                .map(|it| catalog.latest(ids[it]))
                .map(|(_, class, method)| label(&class.info, method)),
        );
        offers.extend(file);
    }
    if !unreached.is_empty() {
        notes
            .push(format!("The search did not get into {}.", Vec::from_iter(unreached).join(", ")));
    }
    // One shard cannot speak for the others.
    if has_searched && lab.job.options.shard == Shard::WHOLE {
        if found.iter().all(|it| it.kind != Kind::DifferingInput) {
            notes.push("The search found no input on which the two sides differ.".into());
        }
        if lacking.is_empty() {
            notes.push("No finding calls for a new test, so none is offered.".into());
        }
    }
    Ok((offers, notes))
}

fn top_level(catalog: &Catalog, id: RoutineId) -> &str {
    outermost(&catalog.latest(id).1.info.name)
}

fn changed_method(
    impact: &Impact,
    outlines: &Outlines,
    id: RoutineId,
    lacking: &BTreeSet<RoutineId>,
) -> ChangedMethod {
    let catalog = impact.lab.catalog;
    let ((_, class, method), holder) = (catalog.latest(id), catalog.get(id).holder);
    let lines = outlines
        .of(catalog, holder, Rev::New)
        .map(|new| new.changed_lines(outlines.of(catalog, holder, Rev::Old).as_ref()));
    ChangedMethod {
        member: MemberRef {
            owner: class.info.name.clone(),
            name: method.name.clone(),
            descriptor: method.descriptor.clone(),
        },
        lines: lines.unwrap_or_default(),
        can_differ: holder == id && catalog.get(id).edit == Edit::Modified,
        lacks_tests: lacking.contains(&holder),
    }
}

/// The other class through which most tests come to these methods.
fn entrance(impact: &Impact, class: &str, ids: &[RoutineId]) -> Option<String> {
    let catalog = impact.lab.catalog;
    let mut pending = Vec::from_iter(ids.iter().map(|&id| catalog.get(id).holder));
    let mut seen = BTreeSet::from_iter(pending.iter().copied());
    let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
    while let Some(id) = pending.pop() {
        let (tests, main): (Vec<_>, Vec<_>) =
            impact.graph.callers(id).partition(|&it| catalog.get(it).is_test);
        *votes.entry(top_level(catalog, id)).or_default() += tests.len();
        pending.extend(main.into_iter().filter(|it| seen.insert(*it)));
    }
    votes.retain(|name, count| {
        *name != class && *count > 0 && catalog.programs.new.class(name).is_some()
    });
    votes.into_iter().max_by_key(|it| it.1).map(|it| it.0.to_owned())
}

/// The test classes that run any of the class's code.
fn tests_of(impact: &Impact, class: &str) -> BTreeSet<String> {
    let catalog = impact.lab.catalog;
    let tests = impact.survey.native(Rev::New).into_iter().flat_map(|run| &run.tests);
    let own = tests
        .filter(|(_, seen)| seen.prints().iter().any(|it| top_level(catalog, it.routine) == class));
    own.map(|(test, _)| test.root.clone()).collect()
}
