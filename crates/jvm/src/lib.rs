//! Worker processes and their protocol: compile Java, export its trees, run its tests.

mod compile;
mod error;
pub mod guarded;
pub mod invoke;
pub mod probed;
mod process;
mod results;
mod run;
mod toolchain;
mod workers;

pub use compile::{
    CompileError, CompileRequest, Compiled, Source, compilation_key, install_classes,
    uninstall_classes,
};
pub use error::JvmError;
pub use process::kernel_confines;
pub use results::{Entrant, Selector, TestId, TestResult, Verdict};
pub use run::{RunRequest, Runner, RunnerSpec, tuned_for_traces};
pub use workers::Workers;
