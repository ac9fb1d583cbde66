//! Spares the test classes that a change cannot reach. A class is spared if it passed when it last
//! ran, and all that it then depended on is as it was.

mod memory;
mod state;

pub use memory::{Memory, Tracker};
pub use state::State;
