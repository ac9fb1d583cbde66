//! Snapshots of each format.
//! Text is compared without its colours, except where they are the point.

use anstream::adapter::strip_str;
use insta::assert_snapshot;
use mendel_repair::result::{Repairs, Selection};
use mendel_report::{Check, Checkup, Delivery, Detail, Paths, Report, Status, Text};

use crate::fixture;

fn paths() -> Paths {
    Paths { root: "/home/ann/shop".into(), current: "/home/ann".into() }
}

fn coloured(repairs: &Repairs, delivery: &Delivery, detail: Detail) -> String {
    let report = Report { repairs, base: "HEAD", delivery };
    Text { paths: &paths(), detail }.report(&report).expect("the patches apply")
}

fn text(repairs: &Repairs, delivery: &Delivery, detail: Detail) -> String {
    strip_str(&coloured(repairs, delivery, detail)).to_string()
}

fn taking(groups: usize) -> Delivery {
    let taken = (0..groups).map(|group| Selection { group, candidate: 0 }).collect();
    Delivery { asked: true, taken, ..Delivery::default() }
}

#[test]
fn text_sets_calls_apart_from_expectations_and_from_tests_without_a_patch() {
    assert_snapshot!(text(&fixture::mixed(), &Delivery::default(), Detail::Brief));
}

#[test]
fn text_emphasises_the_changed_word() {
    let shown = coloured(&fixture::mixed(), &Delivery::default(), Detail::Brief);
    assert!(shown.contains("assertEquals(\u{1b}[0m\u{1b}[7m\u{1b}[32m28\u{1b}[0m"), "{shown:?}");
}

#[test]
fn text_cuts_what_is_too_long() {
    assert_snapshot!(text(&fixture::overlong(), &Delivery::default(), Detail::Brief));
}

#[test]
fn full_text_cuts_nothing() {
    let shown = text(&fixture::overlong(), &Delivery::default(), Detail::Full);
    assert!(!shown.contains('…') && !shown.contains(" more"), "{shown}");
    assert!(shown.contains("CartTest#old14"));
}

#[test]
fn the_summary_says_what_was_written_and_what_is_left() {
    let patch = Some("/home/ann/shop/fix.patch".into());
    let applied = vec![fixture::TEST.into()];
    let repairs = Repairs { cut_short: false, ..fixture::mixed() };
    let runs = [
        (&repairs, Delivery { applied: applied.clone(), ..taking(1) }),
        (&repairs, Delivery { patch: patch.clone(), ..taking(2) }),
        (&repairs, Delivery { applied, patch: patch.clone(), ..taking(3) }),
        (&repairs, taking(0)),
        (&Repairs { tests_run: 1, ..Repairs::default() }, Delivery { patch, ..taking(0) }),
    ];
    let summaries = runs.map(|(repairs, delivery)| {
        text(repairs, &delivery, Detail::Brief).rsplit("\n\n").next().unwrap().to_owned()
    });
    assert_snapshot!(summaries.join("\n"));
}

#[test]
fn json_has_every_field_of_the_schema() {
    let delivery = Delivery { applied: vec![fixture::TEST.into()], ..taking(2) };
    let report = Report { repairs: &fixture::mixed(), base: "HEAD", delivery: &delivery };
    assert_snapshot!(mendel_report::json(&report).unwrap());
}

#[test]
fn markdown_keeps_quoted_values_from_becoming_markup() {
    let report =
        Report { repairs: &fixture::mixed(), base: "HEAD", delivery: &Delivery::default() };
    assert_snapshot!(mendel_report::markdown(&report, &paths()).unwrap());
}

#[test]
fn a_checkup_lists_each_finding_in_every_format() {
    let check = |name, status, detail: &str| Check { name, status, detail: detail.into() };
    let checkup = Checkup {
        checks: vec![
            check("git", Status::Warning, "git does not run; install it"),
            check("modules", Status::Ok, "core: 3 main sources\nweb: 1 main source"),
            check("main code", Status::Problem, "bad operand types for `|`"),
        ],
    };
    let text = strip_str(&checkup.text()).to_string();
    assert_snapshot!([text, checkup.markdown(), checkup.json()].join("\n"));
}
