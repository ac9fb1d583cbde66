//! Puts what was seen together into a [`Review`](crate::result::Review).

mod exits;
mod graph;
mod impact;
mod invariants;
mod notes;
mod review;

pub use exits::paired_exits;
pub use impact::Impact;
pub use review::assemble;
