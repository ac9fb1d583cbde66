//! Test classes that a change cannot reach are spared, and only those.

use crate::sandbox::{MAIN, Sandbox, TEST};

const SHELF: &str = "src/main/java/shop/Shelf.java";

#[test]
fn a_slow_class_runs_again_whenever_something_that_it_depends_on_changes() {
    let sandbox = Sandbox::shop();
    sandbox.write(SHELF, "package shop;\npublic class Shelf {\n  static final int ROWS = rows();\n  static int rows() { return 2; }\n  int slots() { return ROWS * 4; }\n  int idle() { return 0; }\n}\n");
    sandbox.write(
        "src/test/java/shop/ShelfTest.java",
        "package shop;\npublic class ShelfTest {\n  @org.junit.Test public void holds() throws Exception {\n    Thread.sleep(1100);\n    org.junit.Assert.assertEquals(8, new Shelf().slots());\n  }\n}\n",
    );
    let sandbox = sandbox.committed();
    let tests_run =
        |words: &str| sandbox.run(&format!("{words} --format json")).json()["tests_run"].clone();
    let repair = "repair --base HEAD --no-behaviour";
    assert_eq!(tests_run(repair), 3);

    sandbox.edit(MAIN, "21", "22");
    sandbox.edit(SHELF, "return 0", "return 1");
    assert_eq!(tests_run(repair), 2);
    sandbox.write(
        TEST,
        sandbox.read(TEST) + "// Another class's tests are no concern of the shelf's.\n",
    );
    assert_eq!(tests_run("review"), 2);
    assert_eq!(tests_run("repair --no-behaviour --all-tests"), 3);

    for (from, to) in [
        ("* 4", "* 2 * 2"),
        ("return 2", "return Math.abs(2)"),
        ("int idle", "private Object readResolve() { return this; }\n  int idle"),
        ("public class", "@Deprecated public class"),
    ] {
        sandbox.edit(SHELF, from, to);
        assert_eq!(tests_run(repair), 3, "after `{to}`");
    }
    for resource in ["stock.txt", "Sample.java"] {
        sandbox.write(format!("src/test/resources/{resource}"), "new");
        assert_eq!(tests_run(repair), 3, "after {resource}");
    }
}
