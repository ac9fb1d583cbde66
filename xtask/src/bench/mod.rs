//! The repair benchmark: replays a project's history and judges Mendel's repairs by the
//! maintainers' own.

mod agreement;
mod arguments;
mod command;
pub mod engine;
pub mod generate;
mod history;
pub mod intent;
mod layout;
pub mod literals;
mod log;
pub mod maven;
mod observe;
mod replay;
mod report;
pub mod review;
pub mod scale;
mod stopwatch;
mod suite;

pub use arguments::Arguments;
pub use command::run;
