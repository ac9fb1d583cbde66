//! The symbolic engine: it replays a recorded JVM run with expressions beside the values, and
//! solves for inputs that would have made the run go differently.

pub mod call;
pub mod expr;
#[allow(dead_code, unused_imports)]
pub mod memory;
pub mod models;
pub mod run;
pub mod solve;
