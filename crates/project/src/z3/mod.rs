//! The Z3 solver as a program on this machine: finding it, installing it and talking to it.
//! Nothing here knows what is asked of it.

mod download;
mod error;
mod install;
mod locate;
mod session;

pub use error::Z3Error;
pub(crate) use install::CACHE_KIND;
pub use locate::Z3;
pub use session::{Silence, Z3Session};
