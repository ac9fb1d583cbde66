//! The `mendel` command: arguments and configuration in, a report and an exit code out.
//! Only this crate prints, asks the user, or writes to the user's files.

mod arguments;
mod commands;
mod config;
mod console;
mod engine;
mod exit;
#[cfg(test)]
mod fixture;
mod flags;
mod interrupt;
mod options;
mod progress;
mod prompt;
mod selection;
mod shards;
mod write;

use std::process::ExitCode;

use clap::Parser;

use crate::arguments::{Arguments, Command};
use crate::commands::doctor::Extras;

/// Reading samples and breeding sequences make many small allocations, on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let Arguments { common: before, command } = Arguments::parse();
    exit::run(|| match command {
        Command::Repair { flags, common } => commands::repair::run(common.after(before), flags),
        Command::Review { flags, common } => commands::review::run(common.after(before), flags),
        Command::Generate { flags, common } => commands::generate::run(common.after(before), flags),
        Command::Explain { flags, common } => commands::explain::run(common.after(before), flags),
        Command::Assist { flags, common } => commands::assist::run(common.after(before), flags),
        Command::Merge { flags, common } => commands::merge::run(common.after(before), flags),
        Command::Doctor { base, install, tests, common } => {
            commands::doctor::run(common.after(before), base, Extras { install, tests })
        }
        Command::Cache { clean } => commands::cache::run(clean),
        Command::Completions { shell } => commands::manuals::completions(shell),
        Command::Man => commands::manuals::man(),
    })
}
