//! What a replay found, and its three forms: counts, rows and diffs.
//! Everything here returns text and prints nothing.

mod counts;
mod diffs;
mod rows;

pub use counts::{line, summary};
pub use diffs::changes;
pub use rows::{HEADER, Offer, Replayed, Row};
