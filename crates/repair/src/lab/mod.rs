//! Where experiments happen: a module of one side, versions of its tests, and runs of them.

mod bench;
mod compile;
mod cuts;
mod focus;
mod log;
mod lookup;
mod run;
mod side;
mod trace;
mod version;

pub use bench::Lab;
pub use cuts::{Fault, Stub};
pub use run::{CLOCK_SHIFT_MILLIS, RUNS_FOR_RANDOM_CODE, Subject, failure_of};
pub use side::Side;
pub use version::Version;
