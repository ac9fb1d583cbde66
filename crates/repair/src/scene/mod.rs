//! One failure as the strategies see it: where it happened, and the values that were there.

mod failure;
mod observe;
mod sites;

pub use failure::{Scene, first_part};
pub use observe::Halt;
