//! Whole reviews of small projects. Each fixture holds both sides and what has to be reported.

#![cfg(test)]

mod fixture;

use fixture::{JUNIT_4, JUNIT_5, check};

#[test]
fn differences_are_followed_and_found_on_every_jdk() {
    for jdk in mendel_testkit::jdks() {
        check(include_str!("fixtures/differences.txt"), JUNIT_4, &jdk);
    }
}

#[test]
fn refactorings_and_noise_report_nothing() {
    check(include_str!("fixtures/quiet.txt"), JUNIT_5, &mendel_testkit::default_jdk());
}

#[test]
fn changed_tests_run_on_both_sources() {
    check(include_str!("fixtures/views.txt"), JUNIT_5, &mendel_testkit::default_jdk());
}

#[test]
fn invariants_of_each_kind_are_compared() {
    check(include_str!("fixtures/invariants.txt"), JUNIT_4, &mendel_testkit::default_jdk());
}
