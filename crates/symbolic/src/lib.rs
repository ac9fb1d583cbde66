//! The symbolic engine: it replays a recorded JVM run with expressions beside the values, and
//! solves for inputs that would have made the run go differently.

// Unit tests share their generators with the integration tests, which use this name.
#[cfg(test)]
extern crate self as mendel_symbolic;

pub mod call;
pub mod evidence;
pub mod expr;
pub mod intent;
pub mod memory;
pub mod models;
mod program;
pub mod proof;
mod replay;
pub mod run;
pub mod solve;
mod trace;

pub use program::Program;
pub use replay::{Options, replay};
