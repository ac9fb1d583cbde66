//! The search of one class in rounds, between which a person looks at its frontier and gives help.

mod attempt;
mod carry;
mod frontier;
mod pasting;
mod rounds;
mod seed;

pub use attempt::{Attempt, SeedRun};
pub use frontier::{Approach, Frontier, Target};
pub use rounds::{Session, open};
pub use seed::Seed;
