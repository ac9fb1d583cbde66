//! Writes the tests that a class lacks: searches for call sequences that reach its branches,
//! cuts them down, gives them assertions, and confirms them as JUnit tests.

pub mod catalogue;
pub mod contrast;
mod error;
mod finish;
pub mod help;
mod job;
mod lab;
pub mod number;
pub mod obstacle;
pub mod result;
pub mod search;
pub mod sequence;
pub mod session;
mod subject;
mod write;

pub use error::GenerateError;
pub use job::{Explaining, Job, Options, generate};
pub use lab::Hint;
