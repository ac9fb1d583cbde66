//! The revisions to replay, and the scratch repository in which that happens.
//! Only git is involved.

mod export;
mod git;
mod pairs;
mod scratch;

pub use export::export;
pub use git::Git;
pub use pairs::{Pair, pairs};
pub use scratch::{Scratch, Stage};
