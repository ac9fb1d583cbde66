//! The report of `mendel explain`: each obstacle with its chain and its help, the widest first.

mod facts;
mod html;
pub(crate) mod json;
mod markdown;
mod sarif;
mod text;

pub use facts::Explanations;
