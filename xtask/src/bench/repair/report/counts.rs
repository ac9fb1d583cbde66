//! Counts by test and by cause.
//! Every share is of all the tests or causes in its block, whether or not Mendel offered anything.

use std::collections::BTreeMap;

use mendel_repair::result::Outcome;

use super::rows::{Replayed, Row};
use crate::bench::repair::agreement::Agreement;
use crate::bench::repair::observe::Breakage;

type Measure = (&'static str, fn(&Row) -> bool);

const OFFERS: [Measure; 3] = [
    ("offered", Row::is_offered),
    ("offered and passing", Row::passes),
    ("  as needs-choice", |row| row.passes() && row.outcome == Outcome::NeedsChoice),
];
const AGREEMENT: [Measure; 5] = [
    ("first candidate agrees", Row::first_agrees),
    ("  by tokens", |row| row.first_agreement() == Some(&Agreement::Tokens)),
    ("  in an extended test", |row| row.first_agreement() == Some(&Agreement::FewerCalls)),
    ("  as needs-choice", |row| row.first_agrees() && row.outcome == Outcome::NeedsChoice),
    ("any candidate agrees", Row::any_agrees),
];

/// One pair in one line.
pub fn line(replayed: &Replayed) -> String {
    let kept =
        |holds: fn(&Row) -> bool| replayed.rows.iter().filter(|r| r.kept && holds(r)).count();
    format!(
        "{} broken, {} kept, of which {} offered and passing, {} agreeing; {:.1} s{}",
        replayed.rows.len(),
        kept(|_| true),
        kept(Row::passes),
        kept(Row::first_agrees),
        replayed.time.as_secs_f64(),
        if replayed.cut_short { ", cut short by the budget" } else { "" },
    )
}

pub fn summary(all: &[Replayed]) -> String {
    let rows: Vec<&Row> = all.iter().flat_map(|replayed| &replayed.rows).collect();
    let (kept, deleted): (Vec<&Row>, Vec<&Row>) = rows.iter().partition(|row| row.kept);
    let mut text = format!("\n{:<28}{:>18}{:>18}{:>18}\n", "By test", "all", "compile", "run-time");
    text += &table_line("broken", |column| among(&rows, column).count().to_string());
    text += &block("kept", &kept, &rows, &[&OFFERS[..], &AGREEMENT].concat());
    text += &block("deleted", &deleted, &rows, &OFFERS);
    text += &by_cause(all);
    let others: usize = all.iter().map(|replayed| replayed.other_members).sum();
    let mut times = Vec::from_iter(all.iter().flat_map(|replayed| &replayed.test_times));
    times.sort();
    if let Some(median) = times.get(times.len() / 2) {
        let (seconds, count) = (median.as_secs_f64(), times.len());
        text += &format!(
            "\nMedian time after the builds: {seconds:.2} s a broken test, over {count}\n"
        );
    }
    if others > 0 {
        text += &format!("\nBroken helpers and classes, reported apart from any test: {others}\n");
    }
    text
}

fn block(title: &str, rows: &[&Row], broken: &[&Row], measures: &[Measure]) -> String {
    let shares = |label: &str, holds: &dyn Fn(&Row) -> bool, whole: &[&Row]| {
        table_line(label, |column| {
            share(
                among(rows, column).filter(|row| holds(row)).count(),
                among(whole, column).count(),
            )
        })
    };
    let mut text = shares(title, &|_| true, broken);
    text.extend(measures.iter().map(|(label, holds)| shares(&format!("  {label}"), holds, rows)));
    let unoffered = rows.iter().filter(|row| !row.is_offered());
    for (outcome, name) in
        BTreeMap::from_iter(unoffered.map(|row| (row.outcome, row.outcome_name())))
    {
        text += &shares(&format!("  {name}"), &|r| !r.is_offered() && r.outcome == outcome, rows);
    }
    text
}

fn among<'a>(rows: &'a [&Row], column: Option<Breakage>) -> impl Iterator<Item = &'a Row> {
    rows.iter().copied().filter(move |row| column.is_none_or(|breakage| row.breakage == breakage))
}

fn table_line(label: &str, cell: impl Fn(Option<Breakage>) -> String) -> String {
    let [all, compile, run] = [None, Some(Breakage::Compile), Some(Breakage::RunTime)].map(cell);
    format!("{label:<28}{all:>18}{compile:>18}{run:>18}\n")
}

fn share(part: usize, whole: usize) -> String {
    match (part * 100 + whole / 2).checked_div(whole) {
        Some(percent) => format!("{part}/{whole} {percent:>3}%"),
        None => "-".into(),
    }
}

/// A cause counts under a measure only if all its kept tests do.
fn by_cause(all: &[Replayed]) -> String {
    let causes: Vec<Vec<&Row>> = all.iter().flat_map(causes).collect();
    let kept: Vec<&Vec<&Row>> = causes.iter().filter(|rows| rows.iter().any(|r| r.kept)).collect();
    let line = |label: &str, cell: String| format!("{label:<28}{cell:>18}\n");
    let mut text = "\nBy cause (a group of repairs, or else one message of failure)\n".to_owned();
    text += &line("broken", causes.len().to_string());
    text += &line("with a kept test", share(kept.len(), causes.len()));
    for (label, holds) in OFFERS.iter().chain(&AGREEMENT).filter(|(it, _)| !it.starts_with(' ')) {
        let count = kept.iter().filter(|rows| rows.iter().all(|r| !r.kept || holds(r))).count();
        text += &line(&format!("  {label}"), share(count, kept.len()));
    }
    text
}

/// Tests that no group holds still count, so that the denominator is not only what was repaired.
fn causes(replayed: &Replayed) -> Vec<Vec<&Row>> {
    let mut groups: BTreeMap<usize, Vec<&Row>> = BTreeMap::new();
    let mut failures: BTreeMap<&str, Vec<&Row>> = BTreeMap::new();
    for row in &replayed.rows {
        row.groups.iter().for_each(|group| groups.entry(*group).or_default().push(row));
        if row.groups.is_empty() {
            failures.entry(&row.failure).or_default().push(row);
        }
    }
    groups.into_values().chain(failures.into_values()).collect()
}
