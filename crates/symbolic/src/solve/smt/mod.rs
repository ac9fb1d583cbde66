//! Hands a problem to Z3 as SMT-LIB, and reads its answers.

mod driver;
mod encoding;
mod floats;
mod integers;
mod meaning;
mod reals;
mod script;
mod strings;
mod values;

pub use driver::{Driver, could_help};

#[cfg(test)]
mod tests;
