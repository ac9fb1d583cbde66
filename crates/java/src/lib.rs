//! Java as plain data: source text, typed trees, run-time values and edits.
//! Nothing here starts a process or reads a file.

pub mod recording;
pub mod tree;
pub mod value;
