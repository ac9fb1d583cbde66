//! The behavioural diff of a change: what the same tests see on the old and on the new code.

mod assemble;
mod builds;
mod code;
mod compare;
mod error;
mod findings;
mod job;
mod lab;
mod mine;
mod observe;
pub mod result;
mod scope;
mod sides;
mod stream;
mod test_key;

pub use error::ReviewError;
pub use findings::Suppression;
pub use job::{Job, Options, review};
