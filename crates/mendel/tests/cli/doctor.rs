//! `mendel doctor` on a sound project and on broken ones.
//! It must agree with `mendel repair` on whether that can run.

use std::process::Command;

use crate::sandbox::{MAIN, Run, Sandbox, TEST};

/// The names of the checks with this status.
fn with_status(run: &Run, status: &str) -> Vec<String> {
    let report = run.json();
    let checks = report["checks"].as_array().into_iter().flatten();
    let matching = checks.filter(|check| check["status"] == status);
    matching.filter_map(|check| Some(check["name"].as_str()?.to_owned())).collect()
}

#[test]
fn a_sound_project_is_described() {
    let run = Sandbox::shop().committed().run("doctor --base HEAD").exits(0);
    for found in ["1 main source, 1 test source", "JUnit 4.13.2", "can run here"] {
        assert!(run.stdout.contains(found), "no `{found}` in: {}", run.stdout);
    }
}

#[test]
fn independent_problems_are_all_listed() {
    let sandbox = Sandbox::shop();
    sandbox.edit(MAIN, "21", "price");
    let run = sandbox.run("doctor --format json").exits(3);
    assert_eq!(run.json()["ready"], false);
    assert_eq!(with_status(&run, "problem"), ["base", "main code"]);
}

#[test]
fn a_missing_jdk_git_and_z3_are_named() {
    let sandbox = Sandbox::shop();
    let mut command = sandbox.plain("doctor --format json");
    let run = Run::of(command.env_remove("JAVA_HOME").env("PATH", sandbox.root())).exits(3);
    assert_eq!(with_status(&run, "problem"), ["jdk"]);
    assert_eq!(with_status(&run, "warning"), ["git", "z3"]);
}

#[test]
fn a_bad_configuration_is_a_problem_in_the_report() {
    let sandbox = Sandbox::shop();
    sandbox.write("mendel.toml", "job = 2");
    assert_eq!(with_status(&sandbox.run("doctor --format json").exits(3), "problem"), ["config"]);
}

#[test]
fn z3_is_named_by_a_flag_before_the_file_and_the_variable() {
    let (sandbox, z3) = (Sandbox::empty(), mendel_testkit::z3());
    let is_found = |command: &mut Command| {
        let run = Run::of(command.env_remove("JAVA_HOME").env("PATH", sandbox.root()));
        let is_found = with_status(&run, "ok").contains(&"z3".into());
        assert_ne!(is_found, with_status(&run, "problem").contains(&"z3".into()));
        is_found
    };
    let mut doctor = sandbox.plain("doctor --format json");
    assert!(is_found(doctor.env("MENDEL_Z3", &z3.program)));
    sandbox.write("mendel.toml", "z3 = 'missing'");
    assert!(!is_found(&mut doctor));
    assert!(is_found(doctor.arg("--z3").arg(&z3.program)));
}

#[test]
fn an_installation_that_fails_is_a_problem() {
    let sandbox = Sandbox::empty();
    let mut doctor = sandbox.plain("doctor --install --format json");
    doctor.env("MENDEL_CACHE", sandbox.root()).env("PIP_FIND_LINKS", sandbox.root());
    let run = Run::of(doctor.env("PIP_NO_INDEX", "1").env("PATH", sandbox.root())).exits(3);
    assert!(with_status(&run, "problem").contains(&"install".into()));
}

#[test]
fn a_test_that_probes_disturb_is_named() {
    let sandbox = Sandbox::shop().committed();
    let reads_class_file = "assertEquals(-1, new java.util.Scanner(Cart.class.getResourceAsStream(\"Cart.class\"), \"ISO-8859-1\").useDelimiter(\"\\\\A\").next().indexOf(\"mendel\"))";
    sandbox.edit(TEST, "assertEquals(21, new Cart().total())", reads_class_file);
    let run = sandbox.run("doctor --tests --base HEAD").exits(3);
    let line = "shop.CartTest: 1 pass and 1 fail, but 2 pass and 0 fail without probes";
    assert!(run.stdout.contains(line), "{}", run.stdout);
}
