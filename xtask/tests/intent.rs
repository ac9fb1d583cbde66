//! Runs the intent benchmark on a small repository whose matches it knows.

#![cfg(test)]

mod common;

use common::{bench, commit, git};

const BEFORE: &str = "
    static int price(int count) { return count > 10 ? count : 2 * count; }
    static int stock() { return 3; }";

const AFTER: &str = "
    static int price(int count) { return count >= 11 ? count : count + count; }
    static int stock() { return 3; }";

const TESTS: &str = "
    @Test public void few() { assertEquals(2, Shop.price(1)); }
    @Test public void many() { assertEquals(20, Shop.price(20)); }
    @Test public void twin() { assertEquals(20, Shop.price(20)); }
    @Test public void unchanged() { assertEquals(3, Shop.stock()); }
    @Test public void rewritten() { assertEquals(8, Shop.price(4)); }";

#[test]
fn tests_that_run_changed_code_are_matched_without_their_names() {
    let folder = tempfile::tempdir().unwrap();
    let repository = folder.path().join("shop");
    git(folder.path(), &["init", "--quiet", "shop"]);
    commit(&repository, BEFORE, TESTS);
    let rewritten = "rewritten() { assertEquals(90, Shop.price(90)); }\n@Test public void heir()";
    commit(&repository, AFTER, &TESTS.replace("rewritten()", rewritten));

    let report = bench("intent", &repository, &["HEAD~1", "HEAD", "--show"]);
    for expected in [
        "All signals: 1 of 4 unique (25.0%), 2 tied, 1 unmatched",
        "ShopTest#many ties with ShopTest#twin",
        "ShopTest#rewritten is more like ShopTest#",
    ] {
        assert!(report.contains(expected), "{expected} is not in\n{report}");
    }
}
