//! Prints new code for one file, in its style, and collects the imports that the code needs.

mod assertions;
mod names;
mod terms;
mod values;

pub use names::{Style, Writer};
pub use terms::{Inputs, Position};
