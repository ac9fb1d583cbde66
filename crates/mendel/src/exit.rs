//! How a run ends: every error has one message and one exit code,
//! and a panic is reported as a fault in Mendel.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Once;
use std::{io, panic};

use mendel_generate::GenerateError;
use mendel_java::patch::PatchError;
use mendel_jvm::JvmError;
use mendel_project::{ProjectError, Z3Error};
use mendel_repair::RepairError;
use mendel_review::ReviewError;
use mendel_suite::SuiteError;

use crate::config::ConfigError;
use crate::shards::ShardError;
use crate::{console, interrupt};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    ActionNeeded = 1,
    Usage = 2,
    Project = 3,
    Fault = 4,
    /// What a shell reports for a program that Ctrl-C ended.
    Interrupted = 130,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot work in {} ({source}); give -C a folder of the project", path.display())]
    NoSuchFolder { path: PathBuf, source: io::Error },
    #[error(
        "`{option}` describes a project without a build tool; give --classpath too, or leave it out"
    )]
    NeedsClasspath { option: &'static str },
    #[error("--accept says what to write but not where; add --apply or --patch FILE")]
    AcceptAlone,
    #[error("cannot write the patch {} ({source}); give --patch another file", path.display())]
    PatchFile { path: PathBuf, source: io::Error },
    #[error("cannot write tests to {} ({source}); give --out another folder", path.display())]
    TestFile { path: PathBuf, source: io::Error },
    #[error("cannot write the page {} ({source}); give --html another file", path.display())]
    PageFile { path: PathBuf, source: io::Error },
    #[error("cannot write {} ({source}); give --sarif another file", path.display())]
    SarifFile { path: PathBuf, source: io::Error },
    #[error("only `review` and `explain` report in SARIF; give --format text, json or markdown")]
    NoSarif,
    #[error("cannot listen on port {port} of 127.0.0.1 ({source}); give --port another")]
    Port { port: u16, source: io::Error },
    #[error("cannot write the report to standard output ({0})")]
    Output(io::Error),
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Z3(#[from] Z3Error),
    #[error(transparent)]
    Project(#[from] ProjectError),
    #[error(transparent)]
    Jvm(#[from] JvmError),
    #[error(transparent)]
    Suite(#[from] SuiteError),
    #[error(transparent)]
    Shards(#[from] ShardError),
    #[error(transparent)]
    Repair(#[from] RepairError),
    #[error(transparent)]
    Review(#[from] ReviewError),
    #[error(transparent)]
    Generate(#[from] GenerateError),
    #[error(transparent)]
    Patch(#[from] PatchError),
    #[error("interrupted; nothing was changed")]
    Interrupted,
}

impl Error {
    fn exit(&self) -> Exit {
        match self {
            Error::NoSuchFolder { .. }
            | Error::NeedsClasspath { .. }
            | Error::AcceptAlone
            | Error::PatchFile { .. }
            | Error::TestFile { .. }
            | Error::PageFile { .. }
            | Error::SarifFile { .. }
            | Error::Port { .. }
            | Error::NoSarif
            | Error::Output(_)
            | Error::Z3(_)
            | Error::Shards(_)
            | Error::Config(_) => Exit::Usage,
            Error::Project(error) => project_exit(error),
            Error::Jvm(error) => jvm_exit(error),
            Error::Suite(error) => suite_exit(error),
            Error::Repair(error) => repair_exit(error),
            Error::Review(error) => review_exit(error),
            Error::Generate(error) => generate_exit(error),
            Error::Patch(_) => Exit::Fault,
            Error::Interrupted => Exit::Interrupted,
        }
    }
}

fn project_exit(error: &ProjectError) -> Exit {
    if error.is_usage() { Exit::Usage } else { Exit::Project }
}

fn jvm_exit(error: &JvmError) -> Exit {
    if error.is_project_fault() { Exit::Project } else { Exit::Fault }
}

fn suite_exit(error: &SuiteError) -> Exit {
    match error {
        SuiteError::Jvm(error) => jvm_exit(error),
        SuiteError::Patch(_) => Exit::Fault,
        _ => Exit::Project,
    }
}

fn repair_exit(error: &RepairError) -> Exit {
    match error {
        RepairError::Project(error) => project_exit(error),
        RepairError::Jvm(error) => jvm_exit(error),
        RepairError::Base(cause) => repair_exit(cause),
        RepairError::NoSuchTest { .. } | RepairError::NoSuchLiteral { .. } => Exit::Usage,
        RepairError::NoTests { .. } | RepairError::Suite(_) => Exit::Project,
        RepairError::Patch(_) => Exit::Fault,
        RepairError::Cancelled => Exit::Interrupted,
    }
}

fn review_exit(error: &ReviewError) -> Exit {
    match error {
        ReviewError::Project(error) => project_exit(error),
        ReviewError::Suite(error) => suite_exit(error),
        ReviewError::Generate(error) => generate_exit(error),
        ReviewError::Base(cause) => review_exit(cause),
        ReviewError::NoTests { .. } => Exit::Project,
        ReviewError::Cancelled => Exit::Interrupted,
    }
}

fn generate_exit(error: &GenerateError) -> Exit {
    match error {
        GenerateError::Project(error) => project_exit(error),
        GenerateError::Jvm(error) => jvm_exit(error),
        GenerateError::NoSuchClass { .. }
        | GenerateError::SeveralClasses { .. }
        | GenerateError::AmbiguousClass { .. } => Exit::Usage,
        GenerateError::Suite(_)
        | GenerateError::NoMainCode
        | GenerateError::BrokenHelp(_)
        | GenerateError::NoFramework { .. }
        | GenerateError::UnreadableClass { .. } => Exit::Project,
    }
}

/// A panic unwinds to here, which ends the worker processes on the way.
pub fn run(command: impl FnOnce() -> Result<Exit, Error>) -> ExitCode {
    panic::set_hook(Box::new(report_panic));
    ExitCode::from(conclude(command) as u8)
}

fn conclude(command: impl FnOnce() -> Result<Exit, Error>) -> Exit {
    let error = match panic::catch_unwind(panic::AssertUnwindSafe(command)) {
        Ok(Ok(exit)) => return exit,
        // Ctrl-C also reaches git and Maven, whose failures are then beside the point.
        Ok(Err(_)) if interrupt::happened() => Error::Interrupted,
        Ok(Err(error)) => error,
        Err(_) => return Exit::Fault,
    };
    console::error(&error);
    error.exit()
}

/// A thread's panic is passed on to the one that waits for it, and only the first says anything.
fn report_panic(info: &panic::PanicHookInfo) {
    static FIRST: Once = Once::new();
    FIRST.call_once(|| {
        let payload = info.payload();
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        let message = owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        let place = info.location().map(|place| format!(" at {place}")).unwrap_or_default();
        console::error(format!(
            "a fault in Mendel {}{place}: {message}\n\
             Please report it, with the output of a run with --verbose and RUST_BACKTRACE=1.",
            env!("CARGO_PKG_VERSION")
        ));
        let backtrace = Backtrace::capture();
        if backtrace.status() == BacktraceStatus::Captured {
            console::status(backtrace);
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_a_fault_in_mendel() {
        assert_eq!(conclude(|| panic!("on purpose")), Exit::Fault);
    }

    #[test]
    fn an_error_has_the_same_code_from_whichever_layer_it_comes() {
        assert_eq!(Error::from(ProjectError::NoJdk).exit(), Exit::Project);
        assert_eq!(Error::from(RepairError::Project(ProjectError::NoJdk)).exit(), Exit::Project);
    }
}
