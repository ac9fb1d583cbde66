//! Runs the literal benchmark on a small project, whose lines say which of their literals count.

#![cfg(test)]

mod common;

use std::fs;

use common::{bench, commit, git};

const SHOP: &str = r#"
    public static int price(int count) { return 2 * count; }
    public static double third() { return 1.0 / 3; }
    public static String label(int count) { return "Buy " + count; }"#;

const TESTS: &str = r#"
    static final int FIFTY = 50;
    void assertPrice(int price, int count) { assertEquals(price, Shop.price(count)); }
    @Test public void direct() { assertEquals("message", 20, Shop.price(10)); }
    @Test public void twice() { assertEquals(22, Shop.price(11)); assertEquals(24, Shop.price(12)); }
    @Test public void local() { String label = "Buy 13"; assertEquals(label, Shop.label(13)); }
    @Test public void constant() { assertEquals(FIFTY, Shop.price(25)); }
    @Test public void helper() { assertPrice(28, 14); }
    @Test public void bothSides() { int count = 15; assertEquals(count + count, Shop.price(count)); }
    @Test public void unequal() { assertNotEquals(1, Shop.price(16)); }
    @Test public void tolerance() { assertEquals(0.34, Shop.third(), 0.02); }
    @Test public void lax() { assertEquals(0.3, Shop.third(), 100); }
    @Test public void failing() { assertEquals(7, Shop.price(17)); }"#;

#[test]
fn only_expected_literals_are_spoiled_and_each_is_graded() {
    let folder = tempfile::tempdir().unwrap();
    let (repository, rows) = (folder.path().join("shop"), folder.path().join("rows.tsv"));
    git(folder.path(), &["init", "--quiet", "shop"]);
    commit(&repository, SHOP, TESTS);

    let report = bench("literals", &repository, &["--rows", rows.to_str().unwrap()]);
    let rows = fs::read_to_string(rows).unwrap();
    let grades = rows.lines().map(|row| {
        let fields: Vec<&str> = row.split('\t').collect();
        [fields[5], fields[1], fields[3]].join(" ")
    });
    let expected = [
        "original kind grade",
        "50 indirect restored",
        "20 direct restored",
        "22 direct restored",
        "24 direct restored",
        "\"Buy 13\" indirect restored",
        "28 indirect restored",
        "0.34 direct passing",
        "0.3 direct harmless",
        "7 direct not-passing",
    ];
    assert_eq!(grades.collect::<Vec<_>>(), expected, "{rows}");
    let words = report.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in ["restored 6/7 85.7% passing 7/7 100.0%", "restored 3/3 100.0%"] {
        assert!(words.contains(part), "no `{part}` in:\n{report}");
    }
    assert_eq!(git(&repository, &["status", "--porcelain"]), "");
}
