//! What the renderings of a generator's run say alike.

use std::collections::BTreeSet;

use mendel_generate::result::{Generated, HelpReport, SetApart, Suspicion, SuspicionKind};
use mendel_java::names::simple_name;

use crate::paths::Paths;
use crate::wording::{count, list};

pub struct Generation<'a> {
    pub classes: &'a [Generated],
    pub paths: &'a Paths,
}

pub(super) const BUGS: (&str, &str) =
    ("Possible bugs", "No test expects these. Fix the code, or have it refuse the input.");

impl Generation<'_> {
    pub(super) fn summary(&self) -> String {
        let sum = |part: fn(&Generated) -> usize| self.classes.iter().map(part).sum::<usize>();
        let (tests, files) = (sum(tests), sum(|it| it.file.is_some().into()));
        let mut summary = match tests {
            0 => "Wrote no tests.".to_owned(),
            _ => format!("Wrote {} in {}.", count(tests, "test"), count(files, "file")),
        };
        let total = sum(|it| it.branches.total);
        if total > 0 {
            let (before, now) =
                (sum(|it| it.branches.covered_before), sum(|it| it.branches.covered));
            summary += &format!(" Branches covered: {}.", coverage(before, now, total));
        }
        if let bugs @ 1.. = sum(|it| it.likely_bugs().count()) {
            summary += &format!(" {} to look at.", count(bugs, "possible bug"));
        }
        if self.classes.iter().any(|it| it.was_cut_short) {
            summary += "\nThe search was cut short, so another run may differ and a larger --budget may find more.";
        }
        summary
    }
}

pub(super) fn tests(class: &Generated) -> usize {
    class.file.as_ref().map_or(0, |file| file.tests.len())
}

/// Rounded down, so that 100% means all.
pub(crate) fn coverage(before: usize, now: usize, total: usize) -> String {
    let share = format!("{now} of {total} ({}%)", (100 * now).checked_div(total).unwrap_or(100));
    if before == 0 || before == now { share } else { format!("{share}, up from {before}") }
}

pub(super) fn why_no_tests(class: &Generated) -> &'static str {
    match class {
        Generated { is_complete: true, .. } => "nothing is left to cover",
        Generated { sequences_run: 0, .. } => "it has nothing that a test can call",
        Generated { discarded: 1.., .. } => "none of those found passes every time",
        _ => "none was found that covers more",
    }
}

pub(super) fn uncovered_lines(class: &Generated) -> Vec<String> {
    let lines = BTreeSet::from_iter(class.uncovered.iter().filter_map(|it| it.line));
    lines.iter().map(u32::to_string).collect()
}

/// What the help has set apart and what it has failed to do, each with a label.
pub(crate) fn help_notes(help: &HelpReport, most: usize) -> Vec<(&'static str, String)> {
    let branches = |all: &[SetApart], how: &str| {
        let lines = BTreeSet::from_iter(all.iter().filter_map(|it| it.line));
        let lines = Vec::from_iter(lines.iter().map(u32::to_string));
        let number =
            if all.len() == 1 { "1 branch".into() } else { format!("{} branches", all.len()) };
        let noun = if lines.len() == 1 { "line" } else { "lines" };
        (!all.is_empty()).then(|| format!("{number} {how}: {noun} {}", list(&lines, most)))
    };
    let marked = branches(&help.infeasible, "marked so, and not counted as covered");
    let stubbed = branches(&help.stubbed, "reached only with a stub, so without a test");
    let problems = help.problems.iter().map(|it| ("Help", it.clone()));
    let apart =
        marked.map(|it| ("Infeasible", it)).into_iter().chain(stubbed.map(|it| ("Stubbed", it)));
    apart.chain(problems).collect()
}

pub(super) fn crashes_on_null(class: &Generated) -> impl Iterator<Item = &Suspicion> {
    class.suspicions.iter().filter(|it| it.kind == SuspicionKind::CrashOnNull)
}

/// `Label.initial`, or `new Label`.
pub(super) fn callee(suspicion: &Suspicion) -> String {
    let class = simple_name(&suspicion.method.owner);
    match &*suspicion.method.name {
        "<init>" => format!("new {class}"),
        name => format!("{class}.{name}"),
    }
}
