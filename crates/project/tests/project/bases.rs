//! Which base is taken, what it holds, and what is said when there is none.
//! The user's repository must come out of it untouched.

use std::fs;
use std::path::Path;

use mendel_project::{Cancel, ProjectError};

use crate::fixture::{Fixture, MAIN, TEST, changed, files, git, new_side, old_side, read};

fn two_commits() -> Fixture {
    let fixture = Fixture::committed(&[(MAIN, "1"), (TEST, "test")]);
    fixture.write(MAIN, "2");
    fixture.commit();
    fixture
}

#[test]
fn the_base_is_head_only_while_main_code_has_uncommitted_changes() {
    let fixture = two_commits();
    fixture.write(TEST, "edited");
    fixture.write("notes.txt", "");
    assert_eq!(fixture.plain("", None).base().unwrap().label, "HEAD~1");

    fixture.write("src/main/java/a/Untracked.java", "");
    let base = fixture.plain("", None).base().unwrap();
    assert_eq!(base.label, "HEAD");
    assert!(base.why.unwrap().contains("uncommitted"));
}

#[test]
fn on_a_branch_the_base_is_where_it_left_the_default_branch() {
    let fixture = two_commits();
    let fork = fixture.git("rev-parse HEAD");
    fixture.git("checkout -q -b feature");
    for content in ["3", "4"] {
        fixture.write(MAIN, content);
        fixture.commit();
    }
    let project = fixture.plain("", None);
    assert!(fork.starts_with(&project.base().unwrap().label));
    assert_eq!(project.old_bytes(Path::new(MAIN)).unwrap(), b"2");
}

#[test]
fn a_base_that_cannot_be_had_is_explained() {
    let error = |fixture: &Fixture, dir, base| {
        fixture.plain(dir, base).changed_files(&Cancel::default()).unwrap_err()
    };
    let bare = Fixture::new(&[(MAIN, ""), ("empty/readme", "")]);
    assert!(matches!(error(&bare, "", None), ProjectError::NoHistory { .. }));
    assert!(matches!(error(&bare, "", Some("HEAD")), ProjectError::NoHistory { .. }));
    assert!(matches!(error(&bare, "", Some(".")), ProjectError::BaseIsProject { .. }));
    assert!(matches!(error(&bare, "", Some("empty")), ProjectError::EmptyBase { .. }));

    let single = Fixture::committed(&[(MAIN, "")]);
    assert!(matches!(error(&single, "", None), ProjectError::NothingToCompare));
    for base in ["nonsense", "--all", ""] {
        assert!(
            matches!(error(&single, "", Some(base)), ProjectError::NoSuchBase { .. }),
            "{base}"
        );
    }

    let origin = two_commits();
    origin.git("clone -q --no-local --depth 1 . shallow");
    assert!(error(&origin, "shallow", None).to_string().contains("git fetch --unshallow"));
}

#[test]
fn the_old_side_has_the_files_and_the_head_of_the_base() {
    let odd = "src/main/resources/é \"x\".txt";
    let fixture = Fixture::committed(&[(MAIN, "1"), (odd, "old"), ("gone", ""), ("same", "")]);
    fixture.write(MAIN, "2");
    fixture.write(odd, "new");
    fs::remove_file(fixture.path("gone")).unwrap();
    fixture.commit();
    fixture.write("added", "");

    let project = fixture.plain("", None);
    assert_eq!(changed(&project), ["added", "gone", MAIN, odd]);
    let old = old_side(&project);
    assert_eq!(read(old.root.join(odd)), "old");
    assert_eq!(git(&old.root, "rev-parse HEAD"), fixture.git("rev-parse HEAD~1"));
    assert_eq!(git(&old.root, "status --porcelain"), "?? target/");
    assert_eq!(git(&new_side(&project).root, "branch --show-current"), "main");
}

#[test]
fn nothing_in_the_repository_is_written() {
    let fixture = two_commits();
    // Rewriting a file makes the index stale, which tempts git to refresh it.
    fixture.write(TEST, "test");
    let state = || {
        let git_dir = fixture.path(".git");
        let entries =
            walkdir::WalkDir::new(git_dir).sort_by_file_name().into_iter().map(Result::unwrap);
        entries
            .map(|entry| (entry.path().to_owned(), fs::read(entry.path()).ok()))
            .collect::<Vec<_>>()
    };
    let before = state();
    old_side(&fixture.plain("", None));
    assert!(before == state());
    assert_eq!(files(&fixture.path("")), [MAIN, TEST]);
}

#[test]
fn converted_line_ends_do_not_make_files_look_changed() {
    let fixture = Fixture::committed(&[
        (".gitattributes", "*.java text eol=crlf"),
        (MAIN, "1\r\n"),
        (TEST, "t\r\n"),
    ]);
    fixture.write(MAIN, "2\r\n");
    fixture.write(TEST, "t\n");
    let project = fixture.plain("", Some("HEAD"));
    assert_eq!(changed(&project), [MAIN]);
    assert_eq!(project.old_bytes(Path::new(MAIN)).unwrap(), b"1\r\n");
}

#[test]
fn a_blob_that_history_lacks_is_taken_from_the_working_tree_or_left_out() {
    let fixture =
        Fixture::committed(&[("big-changed", "old data"), ("big-same", "data"), (MAIN, "1")]);
    for name in ["big-changed", "big-same"] {
        let id = fixture.git(&format!("rev-parse HEAD:{name}"));
        fs::remove_file(fixture.path(&format!(".git/objects/{}/{}", &id[..2], &id[2..]))).unwrap();
    }
    fixture.write("big-changed", "new");
    fixture.write(MAIN, "2");
    assert_eq!(files(&old_side(&fixture.plain("", None)).root), ["big-same", MAIN]);
}

#[test]
fn a_project_may_be_one_folder_of_a_repository() {
    let main = format!("services/one/{MAIN}");
    let fixture = Fixture::committed(&[(&main, "1"), ("other", "1")]);
    fixture.write(&main, "2");
    fixture.write("other", "2");
    let project = fixture.plain("services/one/src/main", None);
    assert_eq!(project.path_in_repository(), Path::new("services/one"));
    assert_eq!(changed(&project), [MAIN]);
    assert_eq!(read(old_side(&project).root.join(MAIN)), "1");
}

#[test]
fn a_project_may_be_ignored_by_the_repository_around_it() {
    let fixture =
        Fixture::committed(&[(".gitignore", "scratch/"), (&format!("scratch/{MAIN}"), "")]);
    let project = fixture.plain("scratch", None);
    assert_eq!(files(&new_side(&project).root), [MAIN]);
    assert!(matches!(project.base(), Err(ProjectError::NoHistory { .. })));
}

#[test]
fn a_folder_with_only_main_code_borrows_the_rest_and_stays_out_of_the_new_side() {
    let fixture = Fixture::new(&[(MAIN, "2"), (TEST, "test"), (&format!("before/{MAIN}"), "1")]);
    let project = fixture.plain("", Some("before"));
    assert_eq!(changed(&project), [MAIN]);
    assert_eq!(files(&new_side(&project).root), [MAIN, TEST]);
    assert_eq!(files(&old_side(&project).root), [MAIN, TEST]);
}

#[test]
fn a_submodule_is_part_of_both_sides() {
    let fixture = Fixture::new(&[(MAIN, "1"), ("data/file", "")]);
    for command in ["init -q", "add -A", "commit -q -m data"] {
        git(&fixture.path("data"), command);
    }
    fixture.git("init -q");
    fixture.commit();
    fixture.write(MAIN, "2");
    assert_eq!(files(&old_side(&fixture.plain("", None)).root), ["data/file", MAIN]);
}
