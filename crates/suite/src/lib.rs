//! A revision as every job needs it: its main code compiled, and as much of its tests as compiles.

mod compiler;
mod cuts;
mod error;
pub mod faults;
mod install;
mod job;
mod parity;
pub mod reach;
mod side;

pub use compiler::{Remainder, TestCompiler, Texts, patched};
pub use cuts::{Fault, Stub};
pub use error::SuiteError;
pub use install::{install_probes, install_tests, roots_in};
pub use job::Job;
pub use parity::{Tallies, Tally};
pub use side::{Place, Side, source_of};
