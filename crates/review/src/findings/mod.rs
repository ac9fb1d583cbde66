//! What a reviewer should look at first.

mod all;
mod constants;
mod contracts;
mod coverage;
mod nulls;
mod suppression;

pub use all::{Found, findings};
pub use suppression::Suppression;
