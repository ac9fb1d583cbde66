//! Chores and benchmarks, run as `cargo xtask`.
//! Nothing here is part of the product.

mod bench;
mod dist;
mod process;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// As in the `mendel` binary, whose work the benchmarks time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Measure Mendel on a project's history
    #[command(subcommand)]
    Bench(Box<Bench>),
    /// Build the release archive
    Dist(dist::Arguments),
}

#[derive(Subcommand)]
enum Bench {
    /// Repair old tests on new main code, and compare with what the maintainers did
    Repair(bench::repair::Arguments),
    /// Spoil expected literals of passing tests, and see whether repair brings them back
    Literals(bench::literals::Arguments),
    /// Trace and replay a whole suite, and see how exact and how costly that is
    Replay(bench::replay::Arguments),
    /// See whether each test of a release is most like its own successor in the next
    Intent(bench::intent::Arguments),
    /// See whether review stays quiet, exposes seeded faults, and is quick
    #[command(subcommand)]
    Review(bench::review::Measure),
    /// Generate tests for classes in jars, and have JaCoCo and PIT judge them
    Generate(bench::generate::Arguments),
    /// Repair a made-up project at several sizes
    Scale(bench::scale::Arguments),
}

fn main() -> ExitCode {
    let done = match Task::parse() {
        Task::Bench(bench) => match *bench {
            Bench::Repair(arguments) => bench::repair::run(&arguments),
            Bench::Literals(arguments) => bench::literals::run(&arguments),
            Bench::Replay(arguments) => bench::replay::run(&arguments),
            Bench::Intent(arguments) => bench::intent::run(&arguments),
            Bench::Review(measure) => measure.run(),
            Bench::Scale(arguments) => bench::scale::run(&arguments),
            Bench::Generate(arguments) => bench::generate::run(&arguments),
        },
        Task::Dist(arguments) => dist::run(&arguments),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
