//! Times one repair against the project's own build, and asks Maven whether the repaired tests pass.

use std::fmt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use mendel_repair::result::Outcome;

use super::Arguments;
use super::report::Row;
use crate::bench::history::{Scratch, Stage};
use crate::bench::maven::{Timed, run_maven, time_clean_test, time_with_empty_cache};

pub struct Race {
    maven: Duration,
    /// Maven's first complaint about the maintainers' revision.
    maven_fault: Option<String>,
    mendel: Duration,
    /// `None` where the system has no `/proc`.
    peak_kilobytes: Option<u64>,
    accepted_choices: usize,
    fault_afterwards: Option<String>,
}

pub fn race(
    binary: &Path,
    arguments: &Arguments,
    scratch: &Scratch,
    stage: &Stage,
    rows: &[Row],
) -> Result<Race> {
    scratch.check_out(&stage.new)?;
    let (maven, maven_fault) = time_clean_test(&stage.dir)?;

    scratch.check_out(&stage.broken)?;
    let choices = Vec::from_iter(rows.iter().filter(|row| row.outcome == Outcome::NeedsChoice));
    let mut command = Command::new(binary);
    command
        .args(["repair", "--quiet", "--apply", "--base", &stage.old])
        .args(choices.iter().map(|row| format!("--accept={}", row.id)))
        .args(arguments.layout.jvm_arg.iter().map(|argument| format!("--jvm-arg={argument}")))
        .current_dir(&stage.dir);
    let Timed { time: mendel, peak_kilobytes, .. } = time_with_empty_cache(command)?;

    let (_, fault_afterwards) = run_maven(&stage.dir, &["-o", "test"])?;
    let accepted_choices = choices.len();
    Ok(Race { maven, maven_fault, mendel, peak_kilobytes, accepted_choices, fault_afterwards })
}

impl fmt::Display for Race {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = |fault: &Option<String>| {
            fault.as_ref().map_or("passes".into(), |fault| format!("fails: {fault}"))
        };
        let (maven, mendel) = (self.maven.as_secs_f64(), self.mendel.as_secs_f64());
        let memory =
            self.peak_kilobytes.map_or("unknown".into(), |kb| format!("{} MiB", kb / 1024));
        writeln!(f, "  B, `mvn -o clean test`: {maven:.1} s, {}", verdict(&self.maven_fault))?;
        let ratio = mendel / maven;
        writeln!(f, "  mendel, empty cache: {mendel:.1} s = {ratio:.2} B, peak memory {memory}")?;
        let (choices, afterwards) = (self.accepted_choices, verdict(&self.fault_afterwards));
        write!(f, "  `mvn -o test` after the repairs ({choices} by choice) {afterwards}")
    }
}
