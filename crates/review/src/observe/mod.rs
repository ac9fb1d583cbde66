//! The first run of every test on each source, reduced as it streams by.

mod observation;
mod sampling;
mod survey;
mod usage;

pub use observation::{Observation, Seen};
pub use survey::Survey;
pub use usage::Usage;
