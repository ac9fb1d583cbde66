//! Proves cheaply that a problem has no solution, which spares the search and Z3.

mod pins;
mod ranges;
mod texts;

pub use pins::by_substitution;
pub use ranges::by_ranges;
