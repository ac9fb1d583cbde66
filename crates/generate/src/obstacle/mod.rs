//! Says what keeps tests from the branches that are left, after Xiao's Covana. `routes` finds where
//! the way to each one ends; a test that gets that far is traced, and `verdict` reads its run.

mod advice;
mod arguments;
mod calls;
mod codebase;
mod constraints;
mod explainer;
mod finding;
mod gathering;
mod listing;
mod model;
mod natures;
mod objects;
mod reading;
mod routes;
mod slice;
mod stops;
mod unreached;
mod verdict;
mod witnesses;
mod writers;

pub(crate) use explainer::Explainer;
pub use model::{
    Advice, Blocked, Candidate, Explanation, Line, Link, Obstacle, ObstacleKind, Place,
};
