//! Runs one operator backwards: what could an argument be, for the result to be a given value?
//! The answers are guesses, the most natural first; the caller checks them.

mod dispatch;
mod fractions;
mod integers;
mod likeness;
mod printed;
mod strings;

pub use dispatch::Question;
pub use integers::wrapping_quotient;
pub use likeness::{changed_middle, splits_word};
pub use printed::could_print;
