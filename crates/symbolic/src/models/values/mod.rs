//! The classes whose objects are plain values, and whose methods are therefore formulas.

mod boxes;
mod characters;
mod classes;
mod decimals;
mod math;
pub(super) mod strings;

pub use classes::{family, is_concrete, primitive_of};
