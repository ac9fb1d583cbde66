//! Where experiments happen: a module of one side, versions of its tests, and runs of them.

mod compile;
mod focus;
mod log;
mod lookup;
mod run;
mod setting;
mod trace;
mod version;

pub use mendel_suite::{Fault, Side, Stub};
pub use run::{CLOCK_SHIFT_MILLIS, RUNS_FOR_RANDOM_CODE, Subject, failure_of};
pub use setting::Lab;
pub use version::Version;
