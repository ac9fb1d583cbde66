//! The behavioural diff of a change: what the same tests see on the old and on the new code.

mod assemble;
mod audit;
mod builds;
mod code;
mod compare;
mod error;
mod findings;
mod inputs;
mod job;
mod lab;
mod merge;
mod mine;
mod observe;
pub mod result;
mod scope;
mod sides;
mod stream;
mod test_key;
mod weakening;

pub use audit::changes_any_value;
pub use error::ReviewError;
pub use findings::Suppression;
pub use job::{Job, Options, SEARCH_BUDGET, STAGE_OF_MINING, STAGE_OF_SEARCH, review};
pub use stream::count_values;
