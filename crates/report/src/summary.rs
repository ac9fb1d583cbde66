//! The closing words of a report: what was found, what was written and what to do next.
//! Commands stand between backticks, which suits both a terminal and Markdown.

use std::collections::BTreeMap;

use mendel_repair::result::{BrokenTest, Outcome};

use crate::paths::{Paths, shell_word};
use crate::report::{Report, has_patch};
use crate::wording::{count, outcome_count, short_test_name};

pub(crate) fn tally(report: &Report) -> String {
    let Report { repairs, base, .. } = report;
    let ran = count(repairs.tests_run, "test");
    if repairs.tests.is_empty() {
        return format!("Nothing is broken ({ran} ran).");
    }
    let mut outcomes = BTreeMap::new();
    for test in &repairs.tests {
        *outcomes.entry(test.outcome).or_insert(0) += 1;
    }
    let parts: Vec<_> = outcomes.iter().map(|(&outcome, &n)| outcome_count(outcome, n)).collect();
    let broken = count(repairs.tests.len(), "broken test");
    format!("{broken} ({ran} ran; base {base}): {}.", parts.join(", "))
}

pub(crate) fn next_steps(report: &Report, paths: &Paths) -> Vec<String> {
    let mut steps = written(report, paths);
    let open: Vec<&BrokenTest> =
        report.repairs.tests.iter().filter(|test| !report.is_done(test)).collect();
    let with = |outcome| open.iter().filter(move |test| test.outcome == outcome);

    let waiting = with(Outcome::Repaired).count();
    if waiting > 0 && report.delivery.asked {
        steps.push(format!("Repairs that were not taken remain for {}.", count(waiting, "test")));
    } else if waiting > 0 {
        steps.push(
            "Run again with `--apply` to write the repairs or `--patch FILE` to save them, \
             or in a terminal to choose one by one."
                .into(),
        );
    }
    if let Some(test) = with(Outcome::NeedsChoice).next() {
        let name = shell_word(short_test_name(&test.id));
        steps.push(format!(
            "To take a repair that needs your choice, run in a terminal or name its test: \
             `--apply --accept {name}`."
        ));
    }
    let unpatched = open.iter().filter(|test| !has_patch(test)).count();
    if unpatched > 0 {
        steps.push(format!("Look at the {} without a patch.", count(unpatched, "test")));
    }
    if report.repairs.cut_short {
        steps.push("The time budget cut a search short; a larger `--budget` may find more.".into());
    }
    steps
}

fn written(report: &Report, paths: &Paths) -> Vec<String> {
    let Report { repairs, delivery, .. } = report;
    let taken = count(delivery.taken.len(), "repair");
    let done = count(repairs.tests.iter().filter(|test| report.is_done(test)).count(), "test");
    let mut lines = Vec::new();
    if !delivery.applied.is_empty() {
        let files = count(delivery.applied.len(), "file");
        lines.push(format!("Applied {taken} to {files}, which mends {done}."));
    } else if delivery.taken.is_empty() && !repairs.groups.is_empty() {
        lines.push("No test was changed.".into());
    }
    if let Some(patch) = &delivery.patch {
        let shown = paths.show(patch);
        if delivery.taken.is_empty() {
            lines.push(format!("The patch `{shown}` is empty."));
        } else if delivery.applied.is_empty() {
            lines.push(format!("Wrote {taken} for {done} to `{shown}`."));
            lines.push(format!("Apply the patch with `{}`.", paths.apply_command(patch)));
        } else {
            lines.push(format!("The same changes are in `{shown}`."));
        }
    }
    lines
}
