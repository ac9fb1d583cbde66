//! The benchmark's figures, and its tab-separated rows.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use super::census::Literal;
use super::judge::{Grade, Row};

const HEADER: &str = "place\tkind\tsample\tgrade\tseconds\toriginal\tspoiled\ttest\treason\tedit\n";

pub fn summary(population: &[Literal], rows: &[Row]) -> String {
    let indirect = population.iter().filter(|literal| !literal.is_direct).count();
    let uniform: Vec<&Row> = rows.iter().filter(|row| !row.spoiled.drawn.is_extra).collect();
    let indirect_rows: Vec<&Row> =
        rows.iter().filter(|row| !row.spoiled.drawn.literal.is_direct).collect();
    format!(
        "Population: {} literals, {indirect} of them indirect\n{}{}",
        population.len(),
        figures("All", &uniform),
        figures("Indirect", &indirect_rows)
    )
}

fn figures(title: &str, rows: &[&Row]) -> String {
    let count = |grade| rows.iter().filter(|row| row.grade == grade).count();
    let mut times: Vec<Duration> = rows.iter().filter_map(|row| row.time()).collect();
    times.sort();
    let failed = times.len();
    let share =
        |part: usize| format!("{part}/{failed} {:.1}%", 100.0 * part as f64 / failed.max(1) as f64);
    let quantile =
        |percent: usize| times.get(failed * percent / 100).map_or(0.0, Duration::as_secs_f64);
    format!(
        "{title}: {} drawn; apart, {} whose spoiling fails no test and {} whose test does not pass
  restored      {}
  passing       {}
  other repair  {}
  unrepaired    {}
  time          median {:.3} s, nine in ten within {:.3} s
",
        rows.len(),
        count(Grade::Harmless),
        count(Grade::NotPassing),
        share(count(Grade::Restored)),
        share(count(Grade::Restored) + count(Grade::Passing)),
        share(count(Grade::OtherRepair)),
        share(count(Grade::Unrepaired)),
        quantile(50),
        quantile(90),
    )
}

pub fn table(rows: &[Row]) -> String {
    std::iter::once(HEADER.into()).chain(rows.iter().map(tab_separated)).collect()
}

fn tab_separated(row: &Row) -> String {
    let (drawn, searched) = (row.spoiled.drawn, row.searched.as_ref());
    let grade = match row.grade {
        Grade::Restored => "restored",
        Grade::Passing => "passing",
        Grade::OtherRepair => "other-repair",
        Grade::Unrepaired => "unrepaired",
        Grade::Harmless => "harmless",
        Grade::NotPassing => "not-passing",
    };
    let fields = [
        drawn.literal.place(),
        if drawn.literal.is_direct { "direct" } else { "indirect" }.into(),
        if drawn.is_extra { "extra" } else { "uniform" }.into(),
        grade.into(),
        row.time().map(|time| format!("{:.3}", time.as_secs_f64())).unwrap_or_default(),
        drawn.literal.text.clone(),
        row.spoiled.text.clone(),
        searched.map(|it| format!("{}#{}", it.test.class, it.test.method)).unwrap_or_default(),
        searched.map(|it| it.reason.clone()).unwrap_or_default(),
        searched.into_iter().flat_map(|it| &it.updates).map(new_lines).collect(),
    ];
    fields.map(|field| field.replace(char::is_control, " ")).join("\t") + "\n"
}

fn new_lines(update: &mendel_java::patch::FileUpdate) -> String {
    let diff = TextDiff::from_lines(&update.before_text, &update.after_text);
    let added = diff.iter_all_changes().filter(|change| change.tag() == ChangeTag::Insert);
    added.map(|change| change.value().trim()).collect::<Vec<_>>().join(" ")
}
