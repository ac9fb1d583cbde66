//! Runs the repair benchmark on a small repository whose history it knows.
//! The repository lacks the contents of one file, as real histories sometimes do.

#![cfg(test)]

mod common;

use std::fs;

use common::{bench, commit, git};

const OLD_SHOP: &str = r#"
    public static int price(int count) { return 2 * count; }
    public static int stock() { return 5; }
    public static int read(java.io.Reader in) throws Exception { return in.read(); }
    public static void legacy() {}"#;
const NEW_SHOP: &str = r#"
    public static int price(int count) { return 3 * count; }
    public static int inventory() { return 5; }
    public static int read(java.io.Reader in) throws Exception { return in.read() + 1; }"#;

const OLD_TESTS: &str = r#"
    @Test public void literal() { assertEquals(2, Shop.price(1)); }
    @Test public void respelled() { assertEquals(4, Shop.price(2)); }
    @Test public void extended() { assertEquals(6, Shop.price(3)); }
    @Test public void otherInput() { assertEquals(12, Shop.price(6)); }
    @Test public void otherObject() throws Exception {
        assertEquals(98, Shop.read(new java.io.StringReader("b")));
    }
    int stock() { return Shop.stock(); }
    @Test public void renamed() { assertEquals(5, Shop.price(0) + stock()); }
    @Test public void deleted() { Shop.legacy(); }
    @Test public void healthy() { assertEquals(0, Shop.price(0)); }"#;
const NEW_TESTS: &str = r#"
    @Test public void literal() { assertEquals(3, Shop.price(1)); }
    @Test public void respelled() { int price = Shop.price(2); assertEquals(6, price); }
    @Test public void extended() {
        assertEquals(30, Shop.price(10));
        assertEquals(9, Shop.price(3));
    }
    @Test public void otherInput() { assertEquals(12, Shop.price(4)); }
    @Test public void otherObject() throws Exception {
        assertEquals(98, Shop.read(new java.io.StringReader("a")));
    }
    int stock() { return Shop.inventory(); }
    @Test public void renamed() { assertEquals(5, Shop.price(0) + stock()); }
    @Test public void healthy() { assertEquals(0, Shop.price(0)); }"#;

#[test]
fn a_range_is_replayed_and_each_repair_is_judged_by_the_maintainers() {
    let folder = tempfile::tempdir().unwrap();
    let (repository, rows) = (folder.path().join("shop"), folder.path().join("rows.tsv"));
    git(folder.path(), &["init", "--quiet", "shop"]);
    fs::write(repository.join("large.bin"), "lost").unwrap();
    commit(&repository, OLD_SHOP, OLD_TESTS);
    commit(&repository, NEW_SHOP, NEW_TESTS);
    commit(&repository, &format!("{NEW_SHOP} // No test changes with this."), NEW_TESTS);
    let lost = git(&repository, &["rev-parse", "HEAD:large.bin"]);
    fs::remove_file(repository.join(".git/objects").join(&lost[..2]).join(lost[2..].trim()))
        .unwrap();
    let state =
        || ["count-objects", "show-ref", "reflog", "status"].map(|it| git(&repository, &[it]));
    let before = state();

    let report =
        bench("repair", &repository, &["HEAD~2..HEAD", "--show", "--rows", rows.to_str().unwrap()]);
    let rows = fs::read_to_string(rows).unwrap();
    let verdicts = rows.lines().map(|row| row.split('\t').collect::<Vec<_>>()[2..8].join(" "));
    let expected = [
        "id breakage kept outcome passes agrees",
        "ShopTest#deleted compile no obsolete - -",
        "ShopTest#extended runtime yes repaired yes first",
        "ShopTest#literal runtime yes repaired yes first",
        "ShopTest#otherInput runtime yes repaired yes no",
        "ShopTest#otherObject runtime yes repaired yes no",
        "ShopTest#renamed compile yes repaired yes first",
        "ShopTest#respelled runtime yes repaired yes first",
    ];
    assert_eq!(verdicts.collect::<Vec<_>>(), expected, "{rows}");
    let words = report.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in [
        "first candidate agrees 4/6 67% 1/1 100% 3/5 60% by tokens 2/6",
        "in an extended test 1/6",
        "assertEquals(18, Shop.price(6)); } The maintainers:",
        "Pairs replayed: 1 of 1",
    ] {
        assert!(words.contains(part), "no `{part}` in:\n{report}");
    }
    assert_eq!(state(), before);
}
