//! Finds values for inputs that make conditions true: by built-in methods first, then by Z3.

mod builtin;
mod inverse;
mod numbers;
mod problem;
mod query;
mod rank;
mod refute;
mod slice;
mod smt;
mod solver;
mod survey;
#[cfg(test)]
mod tests;

pub use query::{Answer, Query, Why};
pub use rank::relies_on_overflow;
pub use solver::Solver;
