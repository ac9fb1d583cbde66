//! The benchmarks, and what they share.

pub mod generate;
mod history;
pub mod intent;
mod layout;
pub mod literals;
mod log;
pub mod maven;
pub mod repair;
pub mod replay;
pub mod review;
pub mod scale;
mod stopwatch;
mod subject;
mod suite;
