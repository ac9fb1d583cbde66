//! Shows whether one version of a test notices less than another: small faults are switched on, one
//! at a time, in the code that the earlier version runs.

mod bench;
mod contest;

pub use bench::FaultBench;
pub use contest::{Aim, Score, SmallFault, contest};
