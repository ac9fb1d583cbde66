//! Runs that are cut off at seeded moments, by a signal to Mendel or by the death of a worker.
//! `MENDEL_TEST_INTERRUPTIONS` says how many.

#![cfg(test)]
#![cfg(target_os = "linux")]

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use crate::sandbox::{MAIN, Run, Sandbox, TEST, files_under};

const MARK: &str = "MENDEL_TEST_MARK";

/// The processes that a run has started, which have inherited its mark.
fn marked(mark: &str) -> Vec<u32> {
    let ids = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|it| it.file_name().to_str()?.parse().ok());
    let has_mark = |id: &u32| {
        String::from_utf8_lossy(&fs::read(format!("/proc/{id}/environ")).unwrap_or_default())
            .contains(&format!("{MARK}={mark}\0"))
    };
    ids.filter(has_mark).collect()
}

fn signal(name: &str, id: u32) {
    Command::new("sh")
        .args(["-c", &format!("kill -{name} {id}")])
        .stderr(Stdio::null())
        .status()
        .unwrap();
}

#[test]
fn no_interruption_leaves_half_a_file_a_process_or_a_spoilt_cache() {
    let count = env::var("MENDEL_TEST_INTERRUPTIONS").map_or(8, |it| it.parse().unwrap());
    let (sandbox, cache, mut random) =
        (Sandbox::shop().committed(), Sandbox::empty(), fastrand::Rng::with_seed(1));
    let (original, mark) = (sandbox.read(TEST), sandbox.root().display().to_string());
    let mendel = |words: &str| {
        let mut command = sandbox.plain(words);
        command.env("MENDEL_CACHE", cache.root()).env(MARK, &mark);
        command
    };
    let mut usual = Duration::from_secs(3);
    for turn in 0..count {
        // Another number each time, so that the run has entries to make.
        let total = (100 + turn).to_string();
        sandbox.git(&["checkout", "--quiet", "."]);
        sandbox.edit(MAIN, "21", &total);
        let words = if turn % 5 == 4 { "review" } else { "repair --apply" };
        let mut child = mendel(words).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        thread::sleep(usual.mul_f64(random.f64()));
        let has_ended = child.try_wait().unwrap().is_some();
        match ["INT", "TERM", "KILL"].get(turn % 4) {
            _ if has_ended => {}
            Some(name) => signal(name, child.id()),
            None => marked(&mark)
                .into_iter()
                .filter(|id| *id != child.id())
                .take(1)
                .for_each(|id| signal("KILL", id)),
        }
        let run = Run::from(child.wait_with_output().unwrap());
        assert!(!run.stderr.contains("panicked"), "turn {turn}: {}", run.stderr);
        let patience = Instant::now() + Duration::from_secs(20);
        while !marked(&mark).is_empty() {
            assert!(Instant::now() < patience, "turn {turn} left {:?}", marked(&mark));
            thread::sleep(Duration::from_millis(20));
        }
        let repaired = original.replace("21", &total);
        assert!([&original, &repaired].contains(&&sandbox.read(TEST)), "turn {turn}");
        assert_eq!(files_under(&sandbox.root().join("src")).len(), 2, "turn {turn}");
        if turn % 4 == 3 {
            sandbox.git(&["checkout", "--quiet", TEST]);
            let started = Instant::now();
            Run::of(&mut mendel("repair --apply")).exits(0);
            assert_eq!(sandbox.read(TEST), repaired);
            usual = started.elapsed();
        }
    }
}

#[test]
fn a_damaged_cache_and_a_second_run_at_once_do_no_harm() {
    let (sandbox, cache) = (Sandbox::shop().committed(), Sandbox::empty());
    sandbox.edit(MAIN, "21", "22");
    let mendel = || {
        Run::of(sandbox.plain("repair --format json").env("MENDEL_CACHE", cache.root()))
            .exits(1)
            .json()
    };
    let (first, second) = thread::scope(|scope| {
        let other = scope.spawn(mendel);
        (mendel(), other.join().unwrap())
    });
    assert_eq!(first, second);
    for (path, bytes) in files_under(cache.root()) {
        cache.write(path, &bytes[..bytes.len() / 2]);
    }
    assert_eq!(mendel(), first);
}
