//! The repair benchmark: replays a project's history and judges Mendel's repairs by the
//! maintainers' own.

mod agreement;
mod arguments;
mod command;
mod observe;
mod race;
mod replay;
mod report;

pub use arguments::Arguments;
pub use command::run;
