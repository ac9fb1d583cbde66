//! Where the tests of either side meet the source of either side, with probes in both.

mod classpath;
mod crossing;
mod prepare;
mod probing;
mod run;
mod spared;

pub use prepare::{Lab, Setup};
pub use probing::{Numbers, Sampling};
pub use run::{Bench, Isolation, Outcome};
