//! The repair benchmark: replays a project's history and judges Mendel's repairs by the
//! maintainers' own.

mod agreement;
mod arguments;
mod command;
pub mod engine;
mod history;
mod layout;
pub mod literals;
mod maven;
mod observe;
mod replay;
mod report;

pub use arguments::Arguments;
pub use command::run;
