//! The review benchmark's command line.

use std::path::PathBuf;

use anyhow::Result;

use super::{commits, edits, faults, inputs, quiet, refactorings, selection, speed, weakenings};
use crate::bench::subject::Subject;

#[derive(Debug, clap::Subcommand)]
pub enum Measure {
    /// Review a revision against itself, and time the mining against a plain run
    Quiet {
        #[command(flatten)]
        subject: Subject,
        #[arg(long, value_name = "N", default_value_t = 10)]
        times: usize,
        /// With 1, the sides take turns and the mining is timed
        #[arg(long, value_name = "N", default_value_t = 2)]
        jobs: usize,
    },
    /// Seed small faults that the suite runs and passes, and review each
    Faults {
        #[command(flatten)]
        subject: Subject,
        #[arg(long, value_name = "N", default_value_t = 100)]
        count: usize,
        #[arg(long, value_name = "N", default_value_t = 1)]
        seed: u64,
    },
    /// Seed faults that the suite does not run or passes with, and search for a differing input
    Inputs {
        #[command(flatten)]
        subject: Subject,
        #[arg(long, value_name = "N", default_value_t = 100)]
        count: usize,
        #[arg(long, value_name = "N", default_value_t = 1)]
        seed: u64,
    },
    /// Search for a differing input in commits that should have none
    Refactorings {
        #[command(flatten)]
        subject: Subject,
        #[arg(long, value_name = "REV,...", value_delimiter = ',', required = true)]
        commits: Vec<String>,
    },
    /// Weaken real tests in ways that leave them passing, and see which are reported
    Weakenings {
        #[command(flatten)]
        subject: Subject,
        #[arg(long, value_name = "N", default_value_t = 100)]
        count: usize,
        #[arg(long, value_name = "N", default_value_t = 1)]
        seed: u64,
    },
    /// Review the latest commits that edit tests, until so many tests were edited, and list the alarms
    Edits {
        #[command(flatten)]
        subject: Subject,
        #[arg(long, value_name = "N", default_value_t = 200)]
        count: usize,
    },
    /// Run each commit's main code under its parent's tests, and see whether a failing test was spared
    Selection {
        #[command(flatten)]
        subject: Subject,
        #[arg(long, value_name = "N", default_value_t = 100)]
        count: usize,
    },
    /// Time `repair` and `review` with an empty cache and after further edits, against Maven's time
    Speed {
        #[command(flatten)]
        subject: Subject,
        #[arg(long, value_name = "N", default_value_t = 5)]
        edits: usize,
        #[arg(long, value_name = "N", default_value_t = 1)]
        seed: u64,
        /// The binary to time [default: a release build]
        #[arg(long, value_name = "FILE")]
        mendel: Option<PathBuf>,
    },
    /// Review the latest commits that touch main code, each with an empty cache, against Maven's time
    Commits {
        #[command(flatten)]
        subject: Subject,
        #[arg(long, value_name = "N", default_value_t = 20)]
        count: usize,
        /// Measure Maven's time anew after so many commits
        #[arg(long, value_name = "N", default_value_t = std::num::NonZeroUsize::MIN)]
        maven_every: std::num::NonZeroUsize,
        /// The binary to time [default: a release build]
        #[arg(long, value_name = "FILE")]
        mendel: Option<PathBuf>,
    },
}

impl Measure {
    pub fn run(&self) -> Result<()> {
        match self {
            Self::Quiet { subject, times, jobs } => quiet::run(subject, *times, *jobs),
            Self::Faults { subject, count, seed } => faults::run(subject, *count, *seed),
            Self::Inputs { subject, count, seed } => inputs::run(subject, *count, *seed),
            Self::Refactorings { subject, commits } => refactorings::run(subject, commits),
            Self::Weakenings { subject, count, seed } => weakenings::run(subject, *count, *seed),
            Self::Edits { subject, count } => edits::run(subject, *count),
            Self::Selection { subject, count } => selection::run(subject, *count),
            Self::Speed { subject, edits, seed, mendel } => {
                speed::run(subject, *edits, *seed, mendel.as_deref())
            }
            Self::Commits { subject, count, maven_every, mendel } => {
                commits::run(subject, *count, maven_every.get(), mendel.as_deref())
            }
        }
    }
}
