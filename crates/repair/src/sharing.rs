//! Which other tests share the code that a patch edits, and whether it breaks any of them.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use mendel_java::edit::Edit;
use mendel_java::lexer;
use mendel_java::patch::{Patch, is_java};
use mendel_jvm::{Selector, TestId, TestResult};

use crate::error::Result;
use crate::lab::{Subject, Version, failure_of};
use crate::survey::Survey;

/// Each patch with the sharers that it has been seen not to harm. Tests that share a helper come to
/// the same patch.
pub type Harmless = RefCell<HashSet<(Patch, Vec<Selector>)>>;

/// The healthy tests that may run code or read a file that `own` edits.
pub fn sharers(root: &Version, survey: &Survey, subject: &Subject, own: &Patch) -> Vec<Selector> {
    let mut selectors = BTreeSet::new();
    for (path, edit) in own.edits() {
        let (files, only_method) = reach(root, subject, path, edit);
        let is_reached = |class: &&String| {
            root.file_of(class).is_some_and(|file| files.iter().any(|other| other == file))
        };
        let tests =
            survey.healthy_under(&survey.roots.iter().filter(is_reached).cloned().collect(), &[]);
        let is_wanted = |selector: &Selector| match (&selector.only, only_method) {
            (Some(test), true) => test.method == subject.id.method,
            _ => true,
        };
        selectors.extend(tests.into_iter().filter(is_wanted));
    }
    selectors.into_iter().collect()
}

/// The files whose tests an edit can affect, and whether it only affects heirs of the subject.
fn reach(root: &Version, subject: &Subject, path: &Path, edit: &Edit) -> (Vec<PathBuf>, bool) {
    let lab = root.lab;
    if !is_java(path) {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let sources = lab.sources.borrow();
        let readers = sources
            .iter()
            .filter(|(_, source)| source.text().contains(&*stem))
            .map(|(file, _)| file);
        return (
            readers
                .chain(root.file_of(&subject.id.class))
                .flat_map(|file| lab.dependents_of(file))
                .collect(),
            false,
        );
    }
    let Some(member) = root.member_at(path, &edit.span) else { return (Vec::new(), false) };
    let is_called = lexer::code(&member.unit.text)
        .windows(2)
        .filter(|pair| *pair == [member.name(), "("])
        .count()
        > 1;
    (
        lab.dependents_of(path),
        member.is_test_method() && member.name() == subject.id.method && !is_called,
    )
}

/// A test among `results` that fails with the patch and does not without it.
pub fn first_harmed(
    root: &Version,
    results: &[TestResult],
    in_new_jvm: bool,
) -> Result<Option<TestId>> {
    let time_limit = root.lab.job.options.test_time_limit;
    let mut tried = BTreeSet::new();
    // Each row of a parameterized test has a result of its own.
    for result in results.iter().filter(|it| it.went_wrong() && tried.insert(&it.id)) {
        let only = Some(result.id.clone()).filter(|id| !id.method.is_empty());
        let selector = Selector { root: result.root.clone(), only };
        if failure_of(&root.run_all(&[selector], in_new_jvm, time_limit)?).is_none() {
            return Ok(Some(result.id.clone()));
        }
    }
    Ok(None)
}
