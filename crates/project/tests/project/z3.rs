//! Talking to Z3: the real one, and scripts that stand in for one that is old or hangs.
#![cfg(unix)]

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{io, thread};

use mendel_project::{Cancel, Silence, Z3, Z3Error, Z3Session};

/// A shell writes the file, since a program that any process has open for writing cannot start.
fn fake(folder: &Path, body: &str) -> PathBuf {
    let write = r#"mkfifo pipe; printf '#!/bin/sh\ncd "%s"\n%s\n' "$PWD" "$0" > z3; chmod +x z3"#;
    let status = Command::new("sh").args(["-c", write, body]).current_dir(folder).status();
    assert!(status.expect("there is a shell").success());
    folder.join("z3")
}

fn far() -> Instant {
    Instant::now() + Duration::from_secs(600)
}

#[test]
fn a_session_keeps_its_state_between_questions() {
    let (z3, cancel) = (mendel_testkit::z3(), Cancel::default());
    let mut session = Z3Session::start(&z3.program).unwrap();
    let mut ask = |script| session.ask(script, far(), &cancel).unwrap();
    assert_eq!(ask("(declare-const x Int)(assert (= (* 3 x) 21))(check-sat)"), "sat\n");
    assert_eq!(ask("(get-value (x))"), "((x 7))\n");
}

#[test]
fn an_old_z3_is_refused_with_its_version() {
    let folder = tempfile::tempdir().unwrap();
    let old = fake(folder.path(), "echo '(:version \"4.8.12\")'; echo end-of-reply");
    let error = Z3::at(&old, &Cancel::default()).unwrap_err();
    assert!(matches!(error, Z3Error::TooOld { version, .. } if version == "4.8.12"));
}

/// Asks a solver that neither reads nor answers, and checks that its own child ends with it.
fn ask_one_that_hangs(deadline: Instant, cancel: &Cancel) -> Silence {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let program = fake(folder.path(), "(sleep 60; echo survived) > pipe & wait");
    let mut session = Z3Session::start(&program).expect("the script starts");
    // The pipe opens once the grandchild runs, and ends once that is gone.
    let pipe = File::open(folder.path().join("pipe")).expect("the pipe opens");
    let reader = thread::spawn(|| io::read_to_string(pipe).expect("the pipe is readable"));
    let more_than_a_pipe_holds = " ".repeat(1 << 20);
    let silence = session.ask(&more_than_a_pipe_holds, deadline, cancel).expect_err("it hangs");
    assert_eq!(reader.join().expect("the reader ends"), "");
    silence
}

#[test]
fn a_solver_that_hangs_is_killed_at_the_deadline() {
    let soon = Instant::now() + Duration::from_millis(50);
    assert!(matches!(ask_one_that_hangs(soon, &Cancel::default()), Silence::Late));
}

#[test]
fn a_solver_that_hangs_is_killed_on_cancelling() {
    let cancel = Cancel::default();
    cancel.cancel();
    assert!(matches!(ask_one_that_hangs(far(), &cancel), Silence::Cancelled));
}
