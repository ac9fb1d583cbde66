//! Tests that a change cannot reach are spared, and only those.

use crate::sandbox::{MAIN, Run, Sandbox, TEST};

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

const RATES: &str = "src/main/java/shop/Rates.java";

/// Each of its slow tests reaches one method of `Rates`.
fn shop_with_rates(annotation: &str) -> Sandbox {
    let sandbox = Sandbox::shop();
    sandbox.write(
        RATES,
        "package shop;
public class Rates {
  static final java.util.Map<String, Integer> KNOWN = new java.util.HashMap<>();
  static int of(String code) { return KNOWN.computeIfAbsent(code, Rates::lookUp); }
  static int lookUp(String code) { return 3; }
  static int unit = 1;
  static int flat() { return Table.BASE * unit; }
  static int free() { return 0 * unit; }
}
",
    );
    sandbox.write(
        "src/main/java/shop/Table.java",
        "package shop;\nclass Table { static final int BASE = base(); static int base() { return 7; } }\n",
    );
    let test = |name: &str, pause: u32, check: &str| {
        format!(
            "  @Test public void {name}() throws Exception {{ Thread.sleep({pause}); assertEquals({check}); }}\n"
        )
    };
    let tests = [
        test("cached", 1100, "3, Rates.of(\"a\")"),
        test("cachedAgain", 1100, "3, Rates.of(\"a\")"),
        test("flat", 1100, "7, Rates.flat()"),
        test("flatAgain", 1100, "7, Rates.flat()"),
        test("free", 100, "0, Rates.free()"),
    ];
    sandbox.write(
        "src/test/java/shop/RatesTest.java",
        format!(
            "package shop;\nimport static org.junit.Assert.assertEquals;\nimport org.junit.*;\n{annotation} public class RatesTest {{\n{}}}\n",
            tests.concat()
        ),
    );
    sandbox.committed()
}

fn tests_run(sandbox: &Sandbox) -> serde_json::Value {
    sandbox.run("repair --base HEAD --no-behaviour --format json").json()["tests_run"].clone()
}

#[test]
fn a_slow_test_is_spared_in_a_class_that_runs_unless_an_earlier_test_did_its_work() {
    let sandbox = shop_with_rates("");
    assert_eq!(tests_run(&sandbox), 7);
    // `free` reads a number that `flat` reads too, but that nothing sets.
    sandbox.edit(RATES, "return 0", "return Math.abs(0)");
    assert_eq!(tests_run(&sandbox), 1);
    // Only the first test of each pair enters the edited method.
    sandbox.edit(RATES, "return 3", "return Math.abs(3)");
    assert_eq!(tests_run(&sandbox), 2);
    sandbox.edit("src/main/java/shop/Table.java", "return 7", "return Math.abs(7)");
    assert_eq!(tests_run(&sandbox), 2);
    sandbox.edit("src/main/java/shop/Table.java", "Math.abs(7)", "7");
    assert_eq!(tests_run(&sandbox), 0, "the state before that edit is still known");
}

/// After an edit that only one of the five tests of `Rates` reaches.
#[track_caller]
fn assert_rates_run_together(sandbox: &Sandbox) {
    assert_eq!(tests_run(sandbox), 7);
    sandbox.edit(RATES, "return 0", "return Math.abs(0)");
    assert!(tests_run(sandbox).as_u64() >= Some(5));
}

#[test]
fn tests_in_a_set_order_run_together() {
    let sandbox = shop_with_rates("@FixMethodOrder");
    assert_rates_run_together(&sandbox);
}

#[test]
fn the_first_class_on_the_platform_is_not_credited_with_the_others() {
    let sandbox = Sandbox::shop();
    let test = |class: &str, body: &str| {
        let text = format!(
            "package shop;\nclass {class} {{ @org.junit.jupiter.api.Test void runs() throws Exception {{ {body} }} }}\n"
        );
        sandbox.write(format!("src/test/java/shop/{class}.java"), text);
    };
    test("CartTest", "new Cart().total();");
    test("AbacusTest", "Thread.sleep(1100); new Cart().currency();");
    let sandbox = sandbox.committed();
    let jars = mendel_testkit::classpath(&[
        "org.junit.jupiter:junit-jupiter:5.13.4",
        "org.junit.platform:junit-platform-launcher:1.13.4",
    ]);
    let classes_spared = || {
        let mut mendel = sandbox.mendel();
        mendel.arg("--classpath").arg(std::env::join_paths(&jars).unwrap());
        Run::of(mendel.args(["repair", "--base=HEAD", "--format=json"])).json()["classes_spared"]
            .clone()
    };
    assert_eq!(classes_spared(), 0);
    sandbox.edit(MAIN, "21", "22");
    assert_eq!(classes_spared(), 1);
}

#[test]
fn an_inherited_order_counts_too() {
    let sandbox = shop_with_rates("");
    let base = "package shop;\n@org.junit.FixMethodOrder public abstract class Steps {}\n";
    sandbox.write("src/test/java/shop/Steps.java", base);
    sandbox.edit("src/test/java/shop/RatesTest.java", "RatesTest {", "RatesTest extends Steps {");
    assert_rates_run_together(&sandbox);
}

#[test]
fn a_cache_behind_accessors_ties_its_readers_to_what_would_fill_it() {
    let sandbox = shop_with_rates("");
    sandbox.edit(
        RATES,
        "{ return KNOWN.computeIfAbsent(code, Rates::lookUp); }",
        "{ if (!known().containsKey(code)) known().put(code, lookUp(code)); return known().get(code); }
  static java.util.Map<String, Integer> known() { return KNOWN; }",
    );
    sandbox.edit(RATES, "return 3", "return Steep.RATE[0]");
    let steep = "src/main/java/shop/Steep.java";
    sandbox.write(steep, "package shop;\nclass Steep { static final int[] RATE = {3}; }\n");
    assert_eq!(tests_run(&sandbox), 7);
    sandbox.edit(steep, "{3}", "{3, 4}");
    assert_eq!(tests_run(&sandbox), 2);
}

/// A test of the cart needs the slow `AbacusTest` before it, which the last edit does not reach.
fn shop_with_a_spared_predecessor() -> Sandbox {
    let sandbox = Sandbox::shop();
    sandbox.write(
        "src/test/java/shop/AbacusTest.java",
        r#"package shop;
public class AbacusTest {
  @org.junit.Test public void opens() throws Exception {
    Thread.sleep(1100);
    System.setProperty("shop.open", new Cart().currency());
    org.junit.Assert.assertNull(System.getenv("SHOP_HOLIDAY"));
  }
}
"#,
    );
    sandbox.edit(
        TEST,
        "assertEquals(21,",
        "assertEquals(System.getProperty(\"shop.open\").length() * 7,",
    );
    let sandbox = sandbox.committed();
    assert_eq!(tests_run(&sandbox), 3);
    sandbox.edit(MAIN, "21", "Math.abs(21)");
    sandbox
}

#[test]
fn a_test_that_needs_a_spared_one_before_it_is_not_called_broken() {
    let report = shop_with_a_spared_predecessor().run("repair --format json").exits(0).json();
    assert_eq!(report["tests"], serde_json::json!([]));
    assert_eq!((&report["tests_run"], &report["classes_spared"]), (&3.into(), &0.into()));
}

#[test]
fn a_spared_test_that_fails_when_it_runs_after_all_is_named_and_not_spared_again() {
    let sandbox = shop_with_a_spared_predecessor();
    for outcome in ["inconclusive", "already-failing"] {
        let run = Run::of(sandbox.plain("repair --format=json").env("SHOP_HOLIDAY", "yes"));
        let report = run.exits(1).json();
        let test = &report["tests"][0];
        assert_eq!(
            (&test["id"], &test["outcome"]),
            (&"shop.AbacusTest#opens".into(), &outcome.into())
        );
    }
}

#[test]
fn tests_under_mockitos_runner_run_together() {
    let sandbox = shop_with_rates("@org.junit.runner.RunWith(MockitoJUnitRunner.class)");
    sandbox.write(
        "src/test/java/shop/MockitoJUnitRunner.java",
        "package shop;
public class MockitoJUnitRunner extends org.junit.runners.BlockJUnit4ClassRunner {
  public MockitoJUnitRunner(Class<?> tests) throws Exception { super(tests); }
}",
    );
    assert_rates_run_together(&sandbox);
}

#[test]
fn tests_that_are_set_to_run_in_parallel_run_together() {
    let sandbox = shop_with_rates("");
    sandbox.write(
        "src/test/resources/junit-platform.properties",
        "junit.jupiter.execution.parallel.enabled = true",
    );
    assert_rates_run_together(&sandbox);
}
