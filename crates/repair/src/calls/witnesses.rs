//! The broken tests, and which changes each of them needs.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

use mendel_bytecode::ClassInfo;
use mendel_java::lexer;
use mendel_java::names::outermost;
use mendel_jvm::TestId;

use super::discover::Sites;
use super::reach::Reach;
use super::trial::Witness;
use super::world::World;
use crate::lab::{Side, Subject, Version};
use crate::survey::Survey;

/// Whether any test may be broken by a change of the API, be it one that still compiles.
pub fn may_need_adapting(broken: &Version, old: &Side, survey: &Survey) -> bool {
    let lab = broken.lab;
    let unchanged: HashSet<&[u8]> =
        lab.side.classes.iter().flatten().map(|it| it.bytes.as_slice()).collect();
    let changed =
        old.classes.iter().flatten().filter(|it| !unchanged.contains(it.bytes.as_slice()));
    let lost = |old: ClassInfo| {
        let kept = lab.api().class(&old.name).map_or(&[][..], |new| &new.methods);
        old.methods.into_iter().filter(|it| {
            !kept.iter().any(|new| (&new.name, &new.descriptor) == (&it.name, &it.descriptor))
        })
    };
    let names: HashSet<String> = changed
        .filter_map(|it| ClassInfo::outline(&it.bytes).ok())
        .flat_map(lost)
        .map(|it| it.name)
        .collect();
    let files: BTreeSet<PathBuf> =
        survey.broken.iter().flat_map(|it| files_of(broken, &it.subject)).collect();
    let mentions_one = |file: &PathBuf| {
        lab.sources
            .borrow()
            .get(file)
            .is_some_and(|it| lexer::words(it.text()).any(|word| names.contains(word)))
    };
    !broken.stubs.is_empty() || files.iter().any(mentions_one)
}

/// The tests that failed, and those that could not run because their declaration was cut out.
pub fn subjects(broken: &Version, on_old: &Version, survey: &Survey) -> Vec<Subject> {
    let mut all: BTreeMap<TestId, Subject> =
        survey.broken.iter().map(|it| (it.subject.id.clone(), it.subject.clone())).collect();
    let time_limit = broken.lab.job.options.test_time_limit;
    for test in
        broken.stubs.iter().filter(|stub| stub.removes_declaration).flat_map(|stub| &stub.tests)
    {
        for class in on_old
            .class_names()
            .filter(|class| on_old.lineage(class).contains(&test.class.as_str()))
        {
            let id = TestId { class: class.into(), method: test.method.clone() };
            let root = outermost(class).into();
            all.entry(id.clone()).or_insert(Subject { id, root, needs_new_jvm: false, time_limit });
        }
    }
    all.into_values().filter(|subject| !subject.id.method.is_empty()).collect()
}

pub fn files_of(version: &Version, subject: &Subject) -> Vec<PathBuf> {
    version.file_of(&subject.id.class).map(|file| version.lab.needed_by(file)).unwrap_or_default()
}

pub fn of<'a>(world: &World<'a>, on_old: &Version, subjects: Vec<Subject>) -> Vec<Witness<'a>> {
    let is_abstract = |subject: &Subject| {
        world.class_node(&subject.id.class).is_some_and(|it| {
            it.is("INTERFACE") || it.symbol().is_some_and(|it| it.has_modifier("abstract"))
        })
    };
    let witness = |subject: Subject| Witness {
        reach: Reach::of(world, &subject.id, &on_old.lineage(&subject.id.class)),
        files: files_of(on_old, &subject),
        tasks: BTreeSet::new(),
        old: None,
        intent: Default::default(),
        subject,
    };
    subjects.into_iter().filter(|subject| !is_abstract(subject)).map(witness).collect()
}

/// Notes the changes that each test needs, and drops the tests that need none.
pub fn assign(witnesses: &mut Vec<Witness>, sites: &Sites, survey: &Survey) {
    for witness in witnesses.iter_mut() {
        let stub = survey
            .broken
            .iter()
            .find(|it| it.subject.id == witness.subject.id)
            .and_then(|it| it.stub());
        let is_met = |site| {
            witness.reach.includes(site)
                || stub.is_some_and(|it| !it.removes_declaration && it.holds(site))
        };
        let needed =
            sites.values().enumerate().filter(|(_, sites)| sites.iter().copied().any(is_met));
        witness.tasks = needed.map(|(index, _)| index).collect();
    }
    witnesses.retain(|witness| !witness.tasks.is_empty());
}
