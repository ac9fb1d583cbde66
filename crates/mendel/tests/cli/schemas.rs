//! The published JSON Schemas against what the binary writes and reads.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use crate::sandbox::{MAIN, Run, Sandbox, TEST};

#[test]
fn the_schema_of_the_configuration_has_only_keys_that_are_accepted_and_all_that_are_documented() {
    let schema: serde_json::Value =
        serde_json::from_str(include_str!("../../../../schemas/config.schema.json")).unwrap();
    let keys =
        BTreeSet::from_iter(schema["properties"].as_object().unwrap().keys().map(String::as_str));
    let rows = include_str!("../../../../docs/configuration.md")
        .lines()
        .filter_map(|it| it.strip_prefix("| `")?.split(" | ").next());
    let documented =
        rows.flat_map(|row| row.split(", ")).map(|key| key.trim_matches(['`', '[', ']']));
    assert_eq!(keys, documented.collect());
    let sandbox = Sandbox::shop();
    for key in keys {
        sandbox.write("mendel.toml", format!("{key} = 0.5"));
        let refusal = sandbox.run("repair");
        assert!(!refusal.stderr.contains("unknown key"), "{}", refusal.stderr);
    }
}

#[test]
#[ignore = "needs `npm ci` in crates/report/tests/web; .ci/run runs it"]
fn every_report_follows_its_schema() {
    let (sandbox, reports) = (Sandbox::shop().committed(), Sandbox::empty());
    sandbox.edit(MAIN, "return 21;\n  }", "return -2;\n  }\n  public int fee(int n) { return System.getenv(\"FEE\") == null ? n : 0; }");
    sandbox.edit(TEST, "assertEquals(\"EUR\", new Cart().currency());", "");
    for (name, words) in [
        ("repair-faults", "repair --faults"),
        ("review-generate", "review --generate --budget 2s"),
        ("generate-explain", "explain Cart --budget 1s"),
        ("generate-tests", "generate Cart --budget 1s"),
        ("doctor-plain", "doctor"),
    ] {
        reports
            .write(format!("{name}.json"), sandbox.run(&format!("{words} --format json")).stdout);
    }
    let mut node = Command::new("node");
    node.args(["--test", "schemas.test.mjs"]).env("REPORTS", reports.root());
    Run::of(node.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../report/tests/web")))
        .exits(0);
}
