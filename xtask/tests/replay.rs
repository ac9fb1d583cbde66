//! Runs the replay benchmark on a small repository whose branches it knows.

#![cfg(test)]

mod common;

use common::{bench, commit, git};

const SHOP: &str = r#"
    static int price(int count) { return count > 10 ? count : 2 * count; }
    static int depth(String path) { return new java.io.File(path).isAbsolute() ? 0 : 1; }"#;

const TESTS: &str = r#"
    @Test public void prices() { Shop.price(1); Shop.price(20); Shop.price(30); }
    @Test public void paths() { Shop.depth("a"); }"#;

#[test]
fn the_share_of_symbolic_branches_and_the_call_that_loses_the_rest_are_reported() {
    let folder = tempfile::tempdir().unwrap();
    let repository = folder.path().join("shop");
    git(folder.path(), &["init", "--quiet", "shop"]);
    commit(&repository, SHOP, TESTS);

    let report = bench("replay", &repository, &[]);
    for expected in [
        "Tests: 2, of which 0 are cut",
        "Mismatches: 0",
        "75.0%: 3 of 4 executions",
        "50.0%: 1 of 2 branches in every execution",
        "1 java.io.File.<init>(Ljava/lang/String;)V: as at Shop.depth:3",
        "; ratio ",
    ] {
        assert!(report.contains(expected), "{expected} is not in\n{report}");
    }
    assert!(!report.contains("Passes only"), "{report}");
}
