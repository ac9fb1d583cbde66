//! What changed between the APIs of two builds, and what each removed element became.

pub mod access;
mod classes;
mod diff;
mod features;
mod members;
pub mod similarity;
mod surface;

pub use diff::ApiDiff;
pub(crate) use features::loaded_slot;
pub use features::{Vocabulary, vocabulary};
pub use similarity::Match;
pub use surface::Api;
