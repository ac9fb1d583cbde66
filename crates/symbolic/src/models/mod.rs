//! Models of the JDK's classes: what a call into code without probes does to expressions.
//! `docs/models.md` lists them, and the rules by which they decline.

#[macro_use]
mod term;

mod arrays;
mod collections;
mod elements;
mod entry;
mod equality;
mod holders;
mod model;
mod objects;
mod signature;
mod state;
mod text;
mod values;

pub use entry::{apply, text_of};
pub use state::State;
