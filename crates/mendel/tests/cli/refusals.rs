//! When a repair cannot run, the user gets one message with the remedy,
//! the right exit code, no report and no change to any file.

use std::process::Command;

use crate::sandbox::{MAIN, Run, Sandbox, TEST};

const REPAIR: &str = "repair --quiet --apply --patch fix.patch";

#[track_caller]
fn refuses(sandbox: &Sandbox, command: &mut Command, code: i32, phrases: &[&str]) {
    let before = sandbox.contents();
    let Run { stdout, stderr, .. } = Run::of(command).exits(code);
    assert_eq!(stdout, "");
    assert!(stderr.starts_with("error: "), "{stderr}");
    assert!(!stderr.contains("\nerror: "), "{stderr}");
    for phrase in phrases {
        assert!(stderr.contains(phrase), "no `{phrase}` in: {stderr}");
    }
    assert!(sandbox.contents() == before, "a file changed");
}

fn changed_shop() -> Sandbox {
    let sandbox = Sandbox::shop().committed();
    sandbox.edit(MAIN, "21", "28");
    sandbox
}

#[test]
fn no_jdk() {
    let (sandbox, nothing) = (changed_shop(), Sandbox::empty());
    let mut command = sandbox.plain(REPAIR);
    command.env_remove("JAVA_HOME").env("PATH", nothing.root());
    refuses(&sandbox, &mut command, 3, &["no JDK", "JAVA_HOME"]);
}

#[test]
fn no_project() {
    let sandbox = changed_shop();
    refuses(&sandbox, sandbox.mendel().args(REPAIR.split(' ')), 2, &["pom.xml", "--classpath"]);
}

#[test]
fn no_tests() {
    let sandbox = changed_shop();
    std::fs::remove_file(sandbox.root().join(TEST)).unwrap();
    refuses(&sandbox, &mut sandbox.plain(REPAIR), 3, &["no JUnit tests", "--test-src"]);
}

#[test]
fn no_git_history() {
    let sandbox = Sandbox::shop();
    sandbox.edit(MAIN, "21", "28");
    refuses(&sandbox, &mut sandbox.plain(REPAIR), 2, &["git", "--base"]);
}

#[test]
fn main_code_that_does_not_compile() {
    let sandbox = changed_shop();
    sandbox.edit(MAIN, "28", "price");
    refuses(&sandbox, &mut sandbox.plain(REPAIR), 3, &["does not compile", "Cart.java:5"]);
}

#[test]
fn a_bad_revision() {
    let sandbox = changed_shop();
    refuses(&sandbox, sandbox.plain(REPAIR).args(["--base", "v9.9"]), 2, &["v9.9"]);
}

#[test]
fn a_bad_configuration() {
    let sandbox = changed_shop();
    sandbox.write("mendel.toml", "# Ours\nbudgte = \"1m\"\n");
    refuses(&sandbox, &mut sandbox.plain(REPAIR), 2, &["mendel.toml:2", "`budgte`", "`budget`"]);
}

#[test]
fn a_test_name_that_matches_nothing() {
    let sandbox = changed_shop();
    refuses(&sandbox, sandbox.plain(REPAIR).arg("BasketTest"), 2, &["BasketTest"]);
}

#[test]
fn a_folder_that_does_not_exist() {
    let sandbox = changed_shop();
    refuses(&sandbox, sandbox.plain(REPAIR).args(["-C", "nowhere"]), 2, &["nowhere", "-C"]);
}

#[test]
fn a_folder_as_the_patch_file() {
    let sandbox = changed_shop();
    refuses(&sandbox, &mut sandbox.plain("repair --apply --patch src"), 2, &["--patch"]);
}

#[test]
fn accepting_without_saying_where_to_write() {
    let sandbox = changed_shop();
    refuses(&sandbox, &mut sandbox.plain("repair --accept CartTest"), 2, &["--apply"]);
}
