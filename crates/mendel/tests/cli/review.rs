//! `mendel review` as a user runs it: ranges, formats, suppression and exit codes.

use crate::sandbox::Sandbox;

const CART: &str = "src/main/java/shop/Cart.java";

#[test]
fn a_range_is_reviewed_whatever_the_working_tree_holds_and_only_chosen_findings_fail() {
    let sandbox = Sandbox::shop().committed();
    sandbox.edit(CART, "return 21;\n  }", "return 22;\n  }\n  public int unused() { return 1; }");
    sandbox.git(&["commit", "--quiet", "--no-gpg-sign", "-am", "Change"]);
    sandbox.write(CART, "does not compile");

    let report = sandbox
        .run("review HEAD~1..HEAD --format json --fail-on new-exception --html out/page.html --sarif out/found.sarif")
        .exits(0)
        .json();
    let total = report["methods"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["id"] == "shop.Cart#total()")
        .unwrap();
    assert_eq!(
        (&total["source_changed"], &total["behaviour_changed"]),
        (&true.into(), &true.into())
    );
    assert_eq!(
        (&report["findings"][0]["kind"], &report["findings"][0]["method"]),
        (&"untested-change".into(), &"shop.Cart#unused()".into())
    );
    assert!(sandbox.read("out/page.html").contains("shop.Cart#total()"));
    assert!(sandbox.read("out/found.sarif").contains("untested-change"));

    let failing = "review HEAD~1..HEAD --fail-on null-untested,untested-change";
    assert!(sandbox.run(failing).exits(1).stdout.contains("was 21, now 22"));
    sandbox.write("mendel.toml", "suppress = ['untested-change:Cart#unused']");
    assert!(sandbox.run(failing).exits(0).stdout.contains("suppressed"));
}

#[test]
fn wrong_usage_is_refused_before_any_work() {
    let sandbox = Sandbox::shop();
    assert!(
        sandbox
            .run("review --fail-on crash")
            .exits(2)
            .stderr
            .contains("the kinds are weakened-test, new-exception")
    );
    assert!(sandbox.run("review --html src").exits(2).stderr.contains("--html"));
    assert!(sandbox.run("repair --format sarif").exits(2).stderr.contains("SARIF"));
    sandbox.write("mendel.toml", "\nsuppress = ['crash:Cart']");
    assert!(sandbox.run("review").exits(2).stderr.contains("mendel.toml:2"));
}
