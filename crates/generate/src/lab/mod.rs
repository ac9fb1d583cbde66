//! Runs sequences in guarded JVMs.

mod invokers;
mod outcome;
mod tracer;
mod wire;

pub(crate) use invokers::{Invokers, Orders, Trial};
pub use outcome::Hint;
pub(crate) use outcome::{Approach, Ending, Outcome};
pub(crate) use tracer::{Tracer, is_input, with_values};
pub(crate) use wire::stage;
