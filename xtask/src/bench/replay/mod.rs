//! The engine's benchmark: traces and replays a whole suite, with the constants of the test classes
//! as inputs, and reports how exact and how costly that is.

mod arguments;
mod command;
mod cost;
mod tally;
mod usage;

pub use arguments::Arguments;
pub use command::run;
pub use cost::Cost;
