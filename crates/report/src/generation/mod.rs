//! The report of `mendel generate`: what was written for each class, and what looks like a bug.

pub(crate) mod facts;
mod json;
mod markdown;
mod text;

pub use facts::Generation;
