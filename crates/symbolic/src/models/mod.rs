//! Models of the JDK's classes: what a call into code without probes does to expressions.

mod entry;

pub use entry::{State, apply, text_of};
