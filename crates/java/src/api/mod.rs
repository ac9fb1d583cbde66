//! What changed between the APIs of two builds, and what each removed element became.

mod classes;
mod methods;
mod similarity;
mod surface;

pub use similarity::Match;
pub use surface::{Api, ApiDiff};
