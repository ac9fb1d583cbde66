//! Spares the test classes, and the slow tests, that a change cannot reach. One is spared if it has
//! passed, and all that it then depended on is as it was.

mod memory;
mod setting;
mod state;
mod stores;
mod tracker;

pub use memory::{Memory, Unreached, note_on_sparing};
pub use state::State;
pub use tracker::Tracker;
