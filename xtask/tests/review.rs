//! Runs the review benchmark on a small repository whose faults it knows.

#![cfg(test)]

mod common;

use common::{bench, commit, git};

const SHOP: &str = r#"
    static int fee(int count) { return count + 3; }"#;

const TESTS: &str = r#"
    @Test public void runsWithoutLooking() { Shop.fee(4); }"#;

#[test]
fn a_revision_is_quiet_against_itself_and_a_fault_that_the_suite_passes_is_exposed() {
    let folder = tempfile::tempdir().unwrap();
    let repository = folder.path().join("shop");
    git(folder.path(), &["init", "--quiet", "shop"]);
    commit(&repository, SHOP, TESTS);

    let report = bench("review quiet", &repository, &["--times", "1"]);
    assert!(report.contains("Quiet in 1 of 1 reviews."), "{report}");
    let report = bench("review faults", &repository, &["--count", "1"]);
    assert!(report.contains("all: 1 exposed of 1 that change a value, of 1 seeded"), "{report}");
}
