//! Times `repair` and `review` against the project's own build: once with an empty cache, and then
//! after each of some further edits. An edit is a seeded small fault, and replaces the one before.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use mendel_java::source::line_number;
use serde_json::Value;

use super::mutations::{Mutation, mutations};
use crate::bench::history::{Git, Scratch};
use crate::bench::maven::{binary, time_clean_test, time_with_cache};
use crate::bench::subject::Subject;

const COMMANDS: [&str; 2] = ["repair", "review"];

pub fn run(subject: &Subject, edits: usize, seed: u64, mendel: Option<&Path>) -> Result<()> {
    let (mendel, temporary) = (binary(mendel)?, tempfile::tempdir()?);
    let (folder, commit) =
        (subject.folder(&temporary)?, Git(subject.repository.clone()).commit(&subject.revision)?);
    let (scratch, dir) = (
        Scratch::create(&subject.repository, folder.join("copy"))?,
        folder.join("copy").join(&subject.dir),
    );
    scratch.check_out(&commit)?;
    let (maven, fault) = time_clean_test(&dir)?;
    println!(
        "B: {:.1} s{}",
        maven.as_secs_f64(),
        fault.map(|it| format!(", fails: {it}")).unwrap_or_default()
    );
    scratch.check_out(&commit)?;
    let (caches, mut ratios) = (tempfile::tempdir()?, [Vec::new(), Vec::new()]);
    for (file, mutation) in drawn(&dir, seed)?.into_iter().take(edits + 1) {
        let original = fs::read_to_string(&file)?;
        fs::write(&file, mutation.apply(&original))?;
        println!(
            "{}:{}, {}",
            file.strip_prefix(&dir)?.display(),
            line_number(&original, mutation.span.start),
            mutation.kind
        );
        for (name, ratios) in COMMANDS.into_iter().zip(&mut ratios) {
            let mut command = Command::new(&mendel);
            command.args([name, "--quiet", "--format=json"]).current_dir(&dir);
            command.args(subject.module_flag());
            let timed = time_with_cache(command, &caches.path().join(name))?;
            let (report, ratio) =
                (serde_json::from_str::<Value>(&timed.output)?, timed.time.div_duration_f64(maven));
            let broken = report["tests"]
                .as_array()
                .map(|it| format!(", {} broken", it.len()))
                .unwrap_or_default();
            println!(
                "  {name}: {:.1} s = {ratio:.2} B, {} tests run{broken}",
                timed.time.as_secs_f64(),
                report["tests_run"]
            );
            ratios.push(ratio);
        }
        fs::write(&file, original)?;
    }
    for (name, ratios) in COMMANDS.into_iter().zip(&mut ratios) {
        let (cold, warm) = ratios.split_first_mut().context("no edit could be made")?;
        warm.sort_by(f64::total_cmp);
        println!("{name}: empty cache {cold:.2} B; after one more edit {warm:.2?} B");
    }
    Ok(())
}

/// Only kinds that compile wherever they stand, and that seldom make a loop endless.
fn drawn(dir: &Path, seed: u64) -> Result<Vec<(PathBuf, Mutation)>> {
    let mut all = Vec::new();
    for name in Git(dir.into()).run(&["ls-files", "--", ":(glob)src/main/java/**/*.java"])?.lines()
    {
        let text = fs::read_to_string(dir.join(name)).unwrap_or_default();
        let is_in_body = |it: &Mutation| {
            !text[..it.span.start].rsplit('\n').next().unwrap_or_default().contains('@')
        };
        let own = mutations(&text)
            .into_iter()
            .filter(|it| matches!(&*it.kind, "boundary" | "string") && is_in_body(it));
        all.extend(own.map(|it| (dir.join(name), it)));
    }
    fastrand::Rng::with_seed(seed).shuffle(&mut all);
    Ok(all)
}
