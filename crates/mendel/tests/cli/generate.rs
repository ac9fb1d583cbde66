//! `mendel generate` as a user runs it: files, reports, exit codes and Ctrl-C.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::sandbox::{Run, Sandbox, TEST};

const WRITTEN: &str = "src/test/java/shop/TagGeneratedTest.java";

fn shop_with_tag(body: &str) -> Sandbox {
    let sandbox = Sandbox::shop();
    let source = format!("package shop;\npublic class Tag {{\n{body}\n}}\n");
    sandbox.write("src/main/java/shop/Tag.java", source);
    sandbox
}

#[test]
fn a_package_gets_tests_only_where_they_are_missing_and_a_crash_is_for_the_user() {
    let sandbox = shop_with_tag(
        "public static char mark(String name, int size) { return size > 9 ? name.charAt(0) : '-'; }",
    );
    let before = sandbox.read(TEST);
    let run = sandbox.run("generate shop --budget 5m").exits(1);
    for part in [
        "none: nothing is left to cover",
        WRITTEN,
        "2 of 2 (100%)",
        "Tag.mark throws StringIndexOutOfBoundsException  src/main/java/shop/Tag.java:3",
        "is not checked by Tag.mark",
    ] {
        assert!(run.stdout.contains(part), "no `{part}` in {}", run.stdout);
    }
    assert!(sandbox.read(WRITTEN).contains("assertEquals('-', Tag.mark("));
    assert_eq!(sandbox.read(TEST), before);

    let again = sandbox.run("generate Tag --format markdown").exits(0);
    assert!(again.stdout.contains("| `shop.Tag` | none: nothing is left to cover | 2 of 2"));
}

#[cfg(unix)]
#[test]
fn an_interrupt_writes_what_was_found() {
    let sandbox = shop_with_tag(
        "public static int rank(int size) { return size > 9 && size < 3 ? 1 : size + 2; }",
    );
    let mut command = sandbox.plain("generate Tag --budget 1h --out new --format json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(progress.any(|line| line.unwrap().starts_with("Searching")));
    Run::of(Command::new("kill").args(["-INT", &child.id().to_string()])).exits(0);
    let report = Run::from(child.wait_with_output().unwrap()).exits(130).json();
    assert_eq!(report["classes"][0]["cut_short"], true);
    assert_eq!(report["classes"][0]["file"], "new/shop/TagGeneratedTest.java");
    assert_eq!(report["obstacles"][0]["branches"][0]["line"], 3);
    assert!(sandbox.read("new/shop/TagGeneratedTest.java").contains("Tag.rank("));
}

#[test]
fn a_wrong_class_or_folder_is_wrong_usage() {
    let sandbox = Sandbox::shop();
    assert!(sandbox.run("generate Kart").exits(2).stderr.contains("Did you mean `shop.Cart`?"));
    let run = sandbox.run(&format!("generate Cart --out {TEST}")).exits(2);
    assert!(run.stderr.contains("not a directory"), "{}", run.stderr);
}
