//! Java as plain data: source text, typed trees, run-time values and edits.
//! Nothing here starts a process or reads a file.

pub mod api;
pub mod assertions;
pub mod diff;
pub mod edit;
pub mod imports;
pub mod layout;
pub mod lexer;
pub mod names;
pub mod patch;
pub mod reader;
pub mod recording;
pub mod rewrite;
pub mod sequence;
mod shapes;
pub mod source;
pub mod spelling;
pub mod stubs;
pub mod syntax;
pub mod tree;
pub mod types;
pub mod value;
pub mod value_ops;
pub mod writer;
