//! Whether a change weakened its tests. Each edited test is read as a list of checks, whatever
//! library or helper makes them, and compared with its old self. Small faults settle the doubts.

mod all;
mod check;
mod claims;
mod conditions;
mod confirm;
mod matching;
mod reader;
mod sources;
mod spelling;
mod suspicion;

pub use all::{Weakenings, weakened_tests};
