//! Each kind of help opens the branches that it is meant for, and only tests that pass are written.

use std::fs;

use mendel_generate::GenerateError;
use mendel_generate::result::SetApart;

use crate::support::*;

const HELP: &str = "src/test/java/shop/VaultHelp.java";

fn methods(branches: &[SetApart]) -> Vec<&str> {
    branches.iter().map(|it| &*it.method.name).collect()
}

#[test]
fn seeds_factories_stubs_assumptions_rules_and_marks_all_take_effect() {
    let mut sample = Sample::new("Vault", include_str!("fixtures/Vault.java"));
    sample.write(HELP, include_str!("fixtures/VaultHelp.java"));
    sample.batches = 150;
    sample.configure(
        r#"
        [[help]]
        class = "Vault"
        forbid = ["Vault#blow*", "Vault#missing"]
        favour = "Vault#open"

        [[help]]
        class = "Vualt"

        [[infeasible]]
        method = "Vault#sign"
        line = 3
        code = "if (value*0 > 0) {"
        branch = 1
        reason = "Zero times anything is zero."

        [[infeasible]]
        method = "Vault#turn"
        line = 3
        code = "if (key == null) {"

        [[infeasible]]
        method = "Vault#mode"
        line = 3
        "#,
    );
    let generated = sample.generate("Vault");

    assert_all_covered(&generated);
    assert_has(
        &generated,
        &[
            "open(\"open sesame\", 417)",
            "VaultHelp.atNight()",
            "VaultHelp.key(",
            "VaultHelp.marker(true)",
        ],
    );
    for unwanted in ["blowUp", "rightPhrase", "careless", "\"on\""] {
        assert!(!text(&generated).contains(unwanted), "{}", text(&generated));
    }
    assert!(generated.suspicions.iter().all(|it| it.method.name != "shelf"));
    assert_eq!(methods(&generated.help.stubbed), ["alarm"]);
    assert_eq!(methods(&generated.help.infeasible), ["sign"; 3]);
    assert_eq!(generated.branches.covered + 4, generated.branches.total);
    assert_eq!(
        generated.help.problems,
        [
            "mendel.toml has help for Vualt, but there is no such class",
            "forgotten() is not static, and so is no help",
            "`forbid` names Vault#missing, which matches nothing",
            "the assumption assumeShelve fits no method's name and parameters",
            "the infeasible mark for line 3 of Vault#turn is wrong: a test takes that branch",
            "the infeasible mark for line 3 of Vault#mode has lapsed: it names no branch",
            "careless() is stopped by the guard at java.lang.System.setProperty",
        ]
    );
}

#[test]
fn files_a_probed_class_and_a_loop_bound_open_their_branches() {
    let mut sample = Sample::new("Ledger", include_str!("fixtures/Ledger.java"));
    sample.write("data/2024 book.txt", "ledger v2");
    sample.batches = 200;
    sample.configure(
        "[[help]]\nfiles = 'data'\nfile-factory = true\nprobe = 'shop.Check'\nloop-bound = 1000000",
    );
    let generated = sample.generate("Ledger");

    // Two of the branches that javac adds to a `try` with resources need `close` to fail.
    assert!(generated.uncovered.iter().all(|it| it.line == Some(21)), "{:#?}", generated.uncovered);
    assert_has(
        &generated,
        &[
            "new File(\"data/2024 book.txt\")",
            "createTempDirectory",
            "admit(987654321L)",
            "age(true)",
        ],
    );
    assert!(generated.refused.contains(&"java.io.File.setLastModified".into()));
    let book = fs::read_to_string(sample.folder.path().join("data/2024 book.txt"));
    assert_eq!(book.unwrap(), "ledger v2");
}

#[test]
fn help_that_does_not_compile_is_named_with_its_line() {
    let sample = Sample::new("Vault", include_str!("fixtures/Vault.java"));
    sample
        .write(HELP, "package shop;\nclass VaultHelp {\n static void a() { new Vault().b(); }\n}");
    let error = sample.try_generate("Vault").unwrap_err();
    assert!(matches!(error, GenerateError::BrokenHelp(_)));
    assert!(error.to_string().contains("VaultHelp.java:3: cannot find symbol"), "{error}");
}
