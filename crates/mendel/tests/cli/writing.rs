//! What a repair writes, and what it exits with, under each way of taking repairs.
//! Also the ways in which a run can be cut off from outside.

use std::process::Stdio;

use crate::sandbox::{MAIN, Run, Sandbox, TEST};

/// One test needs a new call, and the other a new expectation.
fn shop_with_two_broken_tests() -> Sandbox {
    let sandbox = Sandbox::shop().committed();
    sandbox.edit(MAIN, "21", "28");
    sandbox.edit(MAIN, "currency()", "currencyCode()");
    sandbox
}

#[test]
fn without_a_terminal_nothing_is_written_unasked() {
    let sandbox = shop_with_two_broken_tests();
    let before = sandbox.contents();
    let run = sandbox.run("repair -C src/..").exits(1);
    assert!(sandbox.contents() == before, "a file changed");
    assert!(run.stderr.starts_with("Comparing with HEAD"), "{}", run.stderr);
    assert!(run.stdout.contains(&format!(" {TEST}:10\n")), "{}", run.stdout);
    assert!(!(run.stdout + &run.stderr).contains('\u{1b}'));
}

#[test]
fn calls_are_applied_first_and_expectations_later() {
    let sandbox = shop_with_two_broken_tests();
    let original = sandbox.read(TEST);
    let run = sandbox.run("repair --apply=calls --format json --quiet").exits(1);
    assert_eq!((run.json()["applied"][0].as_str(), run.stderr.as_str()), (Some(TEST), ""));
    let adapted = original.replace("currency()", "currencyCode()");
    assert_eq!(sandbox.read(TEST), adapted);
    sandbox.run("repair --apply").exits(0);
    assert_eq!(sandbox.read(TEST), adapted.replace("21", "28"));
}

#[test]
fn a_patch_mends_the_tests_and_is_emptied_once_nothing_is_broken() {
    let sandbox = shop_with_two_broken_tests();
    let original = sandbox.read(TEST);
    sandbox.run("repair --patch out/fix.patch").exits(0);
    assert_eq!(sandbox.read(TEST), original);
    sandbox.git(&["apply", "out/fix.patch"]);
    let run = sandbox.run("repair --patch out/fix.patch").exits(0);
    assert!(run.stdout.starts_with("Nothing is broken"), "{}", run.stdout);
    assert_eq!(sandbox.read("out/fix.patch"), "");
}

#[test]
fn a_repair_that_needs_a_choice_waits_for_accept() {
    let sandbox = Sandbox::shop().committed();
    sandbox.edit(MAIN, "return 21;", "throw new IllegalStateException(\"empty\");");
    let original = sandbox.read(TEST);
    let run = sandbox.run("repair --apply --format json").exits(1);
    assert_eq!(run.json()["tests"][0]["outcome"], "needs-choice");
    assert_eq!(sandbox.read(TEST), original);
    sandbox.run("repair --apply --accept CartTest#adds").exits(0);
    assert!(sandbox.read(TEST).contains("IllegalStateException"));
}

#[test]
fn two_copies_of_a_project_get_the_same_json() {
    let report = || shop_with_two_broken_tests().run("repair --format json --base HEAD").exits(1);
    assert_eq!(report().stdout, report().stdout);
}

#[test]
fn a_closed_standard_output_ends_the_run_quietly() {
    let sandbox = Sandbox::shop().committed();
    let mut command = sandbox.plain("repair --quiet --base HEAD");
    let mut mendel = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(mendel.stdout.take());
    assert_eq!(Run::from(mendel.wait_with_output().unwrap()).exits(0).stderr, "");
}

/// The test in the sandbox links to its own process and waits: the link dangles once that is gone.
#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_ends_the_workers_and_writes_nothing() {
    use std::process::Command;
    use std::time::Duration;

    let (sandbox, outside) = (shop_with_two_broken_tests(), Sandbox::empty());
    let link = outside.root().join("process");
    let waiting = format!(
        "package shop; import java.nio.file.*; public class WaitingTest {{
           @org.junit.Test public void waits() throws Exception {{
             Files.createSymbolicLink(Paths.get({link:?}), Paths.get(\"/proc/self\").toRealPath());
             Thread.sleep(Long.MAX_VALUE);
           }} }}"
    );
    sandbox.write("src/test/java/shop/WaitingTest.java", waiting);
    let before = sandbox.contents();
    let mut command = sandbox.plain("repair --quiet --apply --test-timeout 10m");
    let mut mendel = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while !link.exists() {
        assert!(mendel.try_wait().unwrap().is_none(), "the run ended before the test began");
        std::thread::sleep(Duration::from_millis(20));
    }
    Run::of(Command::new("sh").arg("-c").arg(format!("kill -INT {}", mendel.id()))).exits(0);
    let run = Run::from(mendel.wait_with_output().unwrap()).exits(130);
    assert_eq!(run.stderr, "error: interrupted; nothing was changed\n");
    assert!(!link.exists(), "the test's JVM is still running");
    assert!(sandbox.contents() == before, "a file changed");
}
