//! Runs the same sequences on two revisions of a class, to find inputs on which they disagree.

mod duel;
mod endless;
mod hunt;
mod looks;
mod model;
mod pool;
mod steps;
mod ways;

pub use model::{Change, ChangedMethod, Contrasted, Disagreement, OfferedTest};
pub use steps::contrast;
