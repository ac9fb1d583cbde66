//! Choosing tests by tag, and formatting what is written.

use crate::sandbox::{MAIN, Run, Sandbox, TEST};

#[test]
fn tags_choose_the_tests() {
    let sandbox = Sandbox::shop();
    sandbox.edit(
        TEST,
        "public void adds",
        "@org.junit.experimental.categories.Category(Runnable.class)\n  public void adds",
    );
    let sandbox = sandbox.committed();
    sandbox.edit(MAIN, "21", "22");
    assert_eq!(
        sandbox.run("repair --exclude-tag java.lang.Runnable --format json").exits(0).json()["tests_run"],
        1
    );
    assert_eq!(
        sandbox.run("repair --tag java.lang.Runnable --format json").exits(1).json()["tests_run"],
        1
    );
    assert!(sandbox.run("repair --module nowhere").exits(2).stderr.contains("nowhere"));
}

#[cfg(unix)]
#[test]
fn the_formatter_has_the_last_word_unless_it_fails() {
    let sandbox = Sandbox::shop().committed();
    sandbox.edit(MAIN, "21", "22");
    Run::of(sandbox.plain("repair --apply --formatter").arg("sed -i.old 's/(22,/( 22,/' {files}"))
        .exits(0);
    assert!(sandbox.read(TEST).contains("assertEquals( 22,"));
    sandbox.git(&["checkout", TEST]);
    assert!(
        sandbox.run("repair --apply --formatter false").exits(0).stderr.contains("unformatted")
    );
    assert!(sandbox.read(TEST).contains("assertEquals(22,"));
}
