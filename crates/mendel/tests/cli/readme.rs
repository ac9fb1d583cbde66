//! Runs the README's own command line on a copy of the examples,
//! once as a git checkout and once as a source archive.

use std::path::Path;
use std::process::Command;

use crate::sandbox::{Run, Sandbox, files_under};

const README: &str = include_str!("../../../../README.md");

fn copy_of_the_examples() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write(".gitignore", include_str!("../../../../.gitignore"));
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    for (path, bytes) in files_under(&examples) {
        if !path.iter().any(|part| part == "target") {
            sandbox.write(Path::new("examples").join(path), bytes);
        }
    }
    sandbox
}

/// Runs the command, then the one that its report ends with.
fn repair_and_apply(sandbox: &Sandbox, between: impl FnOnce()) -> Run {
    let line = README.lines().find_map(|line| line.strip_prefix("cargo run --release -- "));
    let arguments = line.and_then(shlex::split).expect("the README has the command");
    let run = Run::of(sandbox.mendel().args(arguments)).exits(0);
    between();
    let next_step = run.stdout.rsplit('`').nth(1).and_then(shlex::split);
    let next_step = next_step.expect("the report ends with a command");
    Run::of(Command::new(&next_step[0]).args(&next_step[1..]).current_dir(sandbox.root())).exits(0);
    run
}

#[test]
fn the_command_shows_the_repairs_and_leaves_a_checkout_clean() {
    let sandbox = copy_of_the_examples().committed();
    let run = repair_and_apply(&sandbox, || assert_eq!(sandbox.git(&["status", "--short"]), ""));
    let (calls, expectations) = run.stdout.split_once("Changed expectations").unwrap();
    for (section, repair) in [
        (calls, "import com.example.parcels.routing.Zone;"),
        (calls, "assertEquals(1_200, books.totalGrams());"),
        (expectations, r#"Arrays.asList("doorstep", "post office", "locker")"#),
        (expectations, r#""2000, WORLD,    3380","#),
    ] {
        assert!(section.contains(repair), "no `{repair}` in: {section}");
    }
    let excerpt = README.split("```text\n").nth(1).and_then(|rest| rest.split("```").next());
    assert!(run.stdout.contains(excerpt.unwrap()), "the README's excerpt is out of date");
    assert_eq!(sandbox.git(&["status", "--short"]).lines().count(), 4);
}

#[test]
fn the_review_shows_a_negative_total_and_writes_its_page() {
    let sandbox = copy_of_the_examples();
    let line = README.lines().find_map(|line| line.strip_prefix("cargo run --release -- review "));
    let arguments = line.and_then(shlex::split).expect("the README has the command");
    let run = Run::of(sandbox.mendel().arg("review").args(arguments)).exits(0);
    assert!(run.stdout.contains("result: was 490, now -310"), "{}", run.stdout);
    assert!(sandbox.read("examples/checkout/target/review.html").starts_with("<!doctype html>"));
}

#[test]
fn the_command_works_without_git_history_and_maven_agrees_with_the_patch() {
    let sandbox = copy_of_the_examples();
    repair_and_apply(&sandbox, || ());
    let mut maven = Command::new(if cfg!(windows) { "mvn.cmd" } else { "mvn" });
    maven.args(["--batch-mode", "test"]).current_dir(sandbox.root().join("examples/parcels"));
    let run = Run::of(&mut maven).exits(0);
    assert!(run.stdout.contains("Tests run: 12, Failures: 0, Errors: 0"), "{}", run.stdout);
}
