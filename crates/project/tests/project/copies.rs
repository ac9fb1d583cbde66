//! What a copy holds, and how it recovers from whatever a test run did to it.
//! None of this depends on the build tool.

use std::fs;

use mendel_project::{Cancel, ProjectError};

use crate::fixture::{Fixture, MAIN, TEST, files, new_side, read, write};

#[test]
fn ignored_files_and_build_output_are_not_copied_but_a_package_called_target_is() {
    let package = "src/main/java/target/T.java";
    let fixture = Fixture::committed(&[(".gitignore", "*.log"), (MAIN, "")]);
    for file in ["run.log", "target/site/index.html", package] {
        fixture.write(file, "");
    }
    assert_eq!(files(&new_side(&fixture.plain("", None)).root), [".gitignore", MAIN, package]);
}

#[test]
fn a_damaged_copy_is_restored_and_its_sound_files_are_left_alone() {
    let fixture = Fixture::new(&[
        (MAIN, "main"),
        (TEST, "test"),
        ("src/test/resources/golden.txt", "gold"),
        ("data", ""),
    ]);
    let project = fixture.plain("", None);
    let root = new_side(&project).root;
    let (expected, written) =
        (files(&root), fs::metadata(root.join(TEST)).unwrap().modified().unwrap());

    write(&root.join(MAIN), "MAIN");
    write(&root.join("target/test-classes/golden.txt"), "lead");
    write(&root.join("target/classes/a/Stale.class"), "");
    fs::remove_file(root.join("data")).unwrap();
    write(&root.join("data/now-a-folder"), "");

    assert_eq!(new_side(&project).root, root);
    assert_eq!(files(&root), expected);
    assert_eq!(read(root.join(MAIN)), "main");
    assert_eq!(read(root.join("target/test-classes/golden.txt")), "gold");
    assert_eq!(fs::metadata(root.join(TEST)).unwrap().modified().unwrap(), written);
}

#[test]
fn an_edit_during_the_run_does_not_reach_the_copy() {
    let fixture = Fixture::new(&[(MAIN, "read")]);
    let project = fixture.plain("", None);
    new_side(&project);
    fixture.write(MAIN, "edited since");
    assert_eq!(read(new_side(&project).root.join(MAIN)), "read");
}

#[test]
fn two_runs_at_once_get_separate_copies() {
    let fixture = Fixture::new(&[(MAIN, "")]);
    let (first, second) = (fixture.plain("", None), fixture.plain("", None));
    assert_ne!(new_side(&first).root, new_side(&second).root);
}

#[test]
fn a_cancelled_job_stops() {
    let (fixture, cancel) = (Fixture::committed(&[(MAIN, "")]), Cancel::default());
    cancel.cancel();
    assert!(matches!(fixture.plain("", None).new_side(&cancel), Err(ProjectError::Cancelled)));
}

#[cfg(unix)]
#[test]
fn links_and_executable_bits_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let fixture = Fixture::new(&[(MAIN, ""), ("run.sh", "echo"), ("../outside", "far")]);
    fs::set_permissions(fixture.path("run.sh"), fs::Permissions::from_mode(0o755)).unwrap();
    symlink("run.sh", fixture.path("near")).unwrap();
    symlink("../outside", fixture.path("far")).unwrap();
    let root = new_side(&fixture.plain("", None)).root;
    assert_ne!(fs::metadata(root.join("run.sh")).unwrap().permissions().mode() & 0o100, 0);
    assert_eq!(fs::read_link(root.join("near")).unwrap().to_str(), Some("run.sh"));
    assert_eq!(read(root.join("far")), "far");
}
