//! Asks `review --generate` for an input that tells each seeded fault from the original.

use std::fs;
use std::time::Duration;

use anyhow::Result;
use mendel_java::source::line_number;
use mendel_review::result::Kind;
use mendel_review::{STAGE_OF_SEARCH, review};

use super::faults::remembered;
use super::screening::Fault;
use super::workshop::{Workshop, generating};
use crate::bench::stopwatch::Stopwatch;
use crate::bench::subject::Subject;

const TIME_ALLOWED: Duration = Duration::from_secs(20);

pub fn run(subject: &Subject, count: usize, seed: u64) -> Result<()> {
    let workshop = Workshop::open(subject)?;
    let (faults, mut times) = (remembered(&workshop, count, seed, true)?, Vec::new());
    let root = workshop.root()?;
    for Fault { file, mutation } in &faults {
        let path = root.join(file);
        let original = fs::read_to_string(&path)?;
        fs::write(&path, mutation.apply(&original))?;
        let stopwatch = Stopwatch::default();
        let found = workshop.run(generating(), &stopwatch, review)?;
        let time = stopwatch.time_since(STAGE_OF_SEARCH);
        fs::write(&path, &original)?;
        let input = found.findings.iter().find(|it| it.kind == Kind::DifferingInput);
        times.extend(input.map(|_| time).filter(|time| *time <= TIME_ALLOWED));
        let line = line_number(&original, mutation.span.start);
        println!(
            "{}\t{:.1} s\t{}:{line}\t`{}` to `{}`\t{}",
            if input.is_some() { "found" } else { "missed" },
            time.as_secs_f64(),
            file.display(),
            &original[mutation.span.clone()],
            mutation.text,
            input.map(|it| format!("{} {}", it.code.join(" "), it.message)).unwrap_or_default()
        );
    }
    times.sort();
    let median = times.get(times.len() / 2).copied().unwrap_or_default().as_secs_f64();
    println!(
        "An input within 20 s for {} of {} faults; median {median:.1} s.",
        times.len(),
        faults.len()
    );
    Ok(())
}
