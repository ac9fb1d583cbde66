//! What the probes at calls and comparisons record.

use crate::scenario::{record, show_events};

const CLASS: &str = "CallScenarios";

fn check_watched(scenario: &str, expected: &[&str]) {
    for recording in record(CLASS, scenario) {
        assert_eq!(show_events(&recording.watched), expected);
    }
}

#[test]
fn every_primitive_keeps_its_type() {
    check_watched("primitives", &["(true, -1b, 'c', 2s, 3, 4L, 5.5f, 6.5, null) -> 13.0"]);
}

#[test]
fn receivers_are_seen_before_the_call_and_a_call_that_throws_has_not_returned() {
    check_watched(
        "receivers",
        &["list[`a`].(`b`) -> true", "(`x`)", "<StringBuilder>.() -> 1", "(`x`)!"],
    );
}

#[test]
fn each_comparison_is_one_site_with_its_operands() {
    let expected =
        ["(1, 5)", "(2L, 6L)", "(3.0f, 7.0f)", "(4.0, 8.0)", "(`o`, `p`)", "(`o`)", "(1)"];
    check_watched("comparisons", &expected);
}

#[test]
fn a_watched_site_keeps_its_latest_execution() {
    check_watched("loop", &["(2) -> 2"]);
}

#[test]
fn an_outer_call_does_not_lend_its_result_to_an_inner_one() {
    check_watched("recursion", &["(0) -> 0", "(0)"]);
}

#[test]
fn probes_keep_no_object_alive() {
    check_watched("collected", &["<WeakReference>.() -> null", "([null])"]);
}

#[test]
fn threads_do_not_mix_their_events() {
    for recording in record(CLASS, "threads") {
        assert_eq!(recording.log.len(), 4_000);
        assert!(recording.log.iter().all(|event| event.arguments[0] == event.arguments[1]));
        let latest = &recording.watched[0];
        assert_eq!(latest.result.as_ref(), latest.arguments.first());
    }
}

#[test]
fn logging_runs_none_of_the_programs_code() {
    for recording in record(CLASS, "logged") {
        let expected = "([list[1], <CallScenarios$1>, <Collections$UnmodifiableRandomAccessList>, \
                        <CallScenarios$$Lambda>])!";
        assert_eq!(show_events(&recording.log), [expected]);
        assert!(!recording.log_cut);
    }
}

#[test]
fn a_log_that_reaches_its_limit_says_so() {
    for recording in record(CLASS, "flood") {
        assert_eq!((recording.log.len(), recording.log_cut), (5_000, true));
    }
}
