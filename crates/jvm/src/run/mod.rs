//! Running tests. The worker reports what starts and ends; verdicts and blame are decided here,
//! so they survive the worker's death.

mod agenda;
mod attempt;
mod events;
mod recordings;
mod runner;
mod session;
mod tuning;

pub use runner::{RunRequest, Runner, RunnerSpec};
pub use tuning::tuned_for_traces;
