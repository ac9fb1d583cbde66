//! TRIP's search over a test's data-flow graph, for the tests that no rule repairs. It replaces
//! all the invalid calls of a method together, so objects can be merged, split or made later.

mod flow;
mod guide;
mod invalid;
mod kin;
mod model;
mod regions;
mod search;
mod wiring;

pub use model::{Graph, Role};
pub use wiring::{Wiring, taken};
