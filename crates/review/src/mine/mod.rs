//! Likely invariants: mined from calls as they stream by, and compared between runs.

mod diff;
mod fact;
mod linear;
mod phrasing;
mod proposals;
mod pruning;
mod sample;
mod schema;
mod sort;
mod summary;
mod texts;

pub use diff::{Change, Differ};
pub use phrasing::Phraser;
pub use schema::{Schema, Source};
pub use summary::{Exemplar, Mine};
