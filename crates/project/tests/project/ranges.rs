//! A range of commits: the new side is a commit, and the working tree plays no part.

use std::path::Path;

use mendel_project::{Cancel, Plain, Project, ProjectError, Range, Settings};

use crate::fixture::{Fixture, MAIN, TEST, changed, files, git, new_side, old_side, read};

fn open(fixture: &Fixture, range: &str) -> Project {
    let Range { base, head } = range.parse().expect("it is a range");
    let settings =
        Settings { base: Some(base), head, plain: Some(Plain::default()), ..Settings::default() };
    fixture.open(settings).expect("the project opens")
}

/// `main` goes 1, 2, 3 and is checked out; `topic` leaves it at 2.
fn forked() -> Fixture {
    let fixture = Fixture::committed(&[(MAIN, "1"), (TEST, "test"), ("data", "1")]);
    for (switch, content) in [("main", "2"), ("-c topic", "topic"), ("main", "3")] {
        fixture.git(&format!("switch -q {switch}"));
        fixture.write(MAIN, content);
        fixture.write("data", content);
        fixture.commit();
    }
    fixture
}

#[test]
fn the_new_side_of_a_range_is_its_commit_whatever_the_working_tree_holds() {
    let fixture = forked();
    fixture.write(TEST, "edited");
    fixture.write("src/main/java/a/Untracked.java", "");
    let project = open(&fixture, "HEAD~2..HEAD~1");
    assert_eq!(changed(&project), ["data", MAIN]);
    assert_eq!(project.new_bytes(Path::new(MAIN)).unwrap(), b"2");
    assert_eq!(read(old_side(&project).root.join("data")), "1");

    let new = new_side(&project).root;
    assert_eq!(files(&new), ["data", MAIN, TEST]);
    assert_eq!(["data", MAIN, TEST].map(|file| read(new.join(file))), ["2", "2", "test"]);
    assert_eq!(git(&new, "rev-parse HEAD"), fixture.git("rev-parse HEAD~1"));
    assert_eq!(read(fixture.path(MAIN)), "3");
}

#[test]
fn three_dots_start_at_the_merge_base() {
    let fixture = forked();
    let sides = |range| {
        let (project, main) = (open(&fixture, range), Path::new(MAIN));
        [project.old_bytes(main), project.new_bytes(main)]
            .map(|bytes| String::from_utf8(bytes.unwrap()).unwrap())
    };
    assert_eq!(sides("main..topic"), ["3", "topic"]);
    assert_eq!(sides("main...topic"), ["2", "topic"]);
    assert_eq!(sides("topic..."), ["2", "3"]);
    let base = open(&fixture, "main...topic").base().unwrap();
    assert!(fixture.git("rev-parse main~1").starts_with(&base.label));
}

#[test]
fn a_head_without_a_base_is_compared_with_its_parent() {
    let fixture = forked();
    let (head, plain) = (Some("topic".into()), Some(Plain::default()));
    let project = fixture.open(Settings { head, plain, ..Settings::default() }).unwrap();
    assert_eq!(project.old_bytes(Path::new(MAIN)).unwrap(), b"2");
}

#[test]
fn a_range_that_cannot_be_had_is_explained() {
    let fixture = forked();
    fixture.git("switch -q --orphan apart");
    fixture.git("commit -q --allow-empty -m apart");
    fixture.git("switch -q main");
    let error = |range| open(&fixture, range).changed_files(&Cancel::default()).unwrap_err();
    assert!(matches!(error("main..nonsense"), ProjectError::NoSuchCommit { .. }));
    assert!(matches!(error("nonsense...main"), ProjectError::NoSuchCommit { .. }));
    assert!(matches!(error("main..src"), ProjectError::NoSuchCommit { .. }));
    assert!(matches!(error("nonsense..main"), ProjectError::NoSuchBase { .. }));
    assert!(matches!(error("apart...main"), ProjectError::NoMergeBase { .. }));
    assert!(matches!(error("main..apart"), ProjectError::EmptyHead { .. }));
}
