//! Says what keeps tests from the branches that are left. `routes` finds where the way to each
//! one ends, and the other files find out why it ends there.

mod explainer;
mod model;
mod routes;

pub(crate) use explainer::Explainer;
pub use model::{Advice, Blocked, Candidates, Link, Obstacle, ObstacleKind, Place};
