//! Times the `mendel` binary on recent commits, each with an empty cache, against the project's own build.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::bench::history::{Git, Scratch};
use crate::bench::maven::{binary, time_clean_test, time_with_empty_cache};
use crate::bench::subject::Subject;

pub fn run(
    subject: &Subject,
    count: usize,
    maven_every: usize,
    mendel: Option<&Path>,
) -> Result<()> {
    ensure!(
        subject.layout.classpath.is_none(),
        "the measure is Maven's time, so --classpath has no place here"
    );
    let (mendel, temporary, git) =
        (binary(mendel)?, tempfile::tempdir()?, Git(subject.repository.clone()));
    let folder = subject.folder(&temporary)?;
    let (scratch, dir) = (
        Scratch::create(&subject.repository, folder.join("copy"))?,
        folder.join("copy").join(&subject.dir),
    );
    let (head, most) = (git.commit(&subject.revision)?, format!("--max-count={count}"));
    let commits = git.run(&[
        "rev-list",
        "--first-parent",
        &most,
        &head,
        "--",
        ":(glob)**/src/main/**/*.java",
    ])?;
    let (mut ratios, mut peak, mut maven) = (Vec::new(), 0, Duration::ZERO);
    for (turn, commit) in commits.lines().enumerate() {
        scratch.check_out(commit)?;
        if turn % maven_every == 0 {
            let (time, fault) = time_clean_test(&dir)?;
            println!(
                "B: {:.1} s{}",
                time.as_secs_f64(),
                fault.map(|it| format!(", fails: {it}")).unwrap_or_default()
            );
            maven = time;
            scratch.check_out(commit)?;
        }
        let mut command = Command::new(&mendel);
        command.args(["review", "HEAD~1", "--quiet", "--format=json"]).current_dir(&dir);
        command.args(subject.layout.jvm_arg.iter().map(|argument| format!("--jvm-arg={argument}")));
        command.args(subject.module_flag());
        let timed = time_with_empty_cache(command).with_context(|| format!("at {commit}"))?;
        fs::write(folder.join(format!("{}.json", &commit[..8])), &timed.output)?;
        let (ratio, megabytes) =
            (timed.time.div_duration_f64(maven), timed.peak_kilobytes.unwrap_or_default() / 1024);
        println!(
            "{}: {:.1} s = {ratio:.2} B, {megabytes} MiB, {}",
            &commit[..8],
            timed.time.as_secs_f64(),
            summary(&serde_json::from_str(&timed.output)?)
        );
        ratios.push(ratio);
        peak = peak.max(megabytes);
    }
    ratios.sort_by(f64::total_cmp);
    let (worst, median) =
        ratios.last().zip(ratios.get(ratios.len() / 2)).context("no commit touches main code")?;
    println!(
        "{} commits: median {median:.2} B, worst {worst:.2} B, at most {peak} MiB",
        ratios.len()
    );
    Ok(())
}

fn summary(report: &Value) -> String {
    let list = |key: &str| report[key].as_array().into_iter().flatten();
    let methods = |flag: &str| list("methods").filter(|method| method[flag] == true).count();
    format!(
        "{} methods edited, {} behave differently, {} findings",
        methods("source_changed"),
        methods("behaviour_changed"),
        list("findings").count()
    )
}
