//! Settles what a command is to do: a flag wins over `mendel.toml`, which wins over the default.
//! What all commands take is in `common`, and each command's own options in a file of its name.

mod assist;
mod common;
mod generate;
mod repair;
mod review;

pub use common::{Options, Verbosity};
pub use repair::DeliveryOptions;
pub use review::ReviewOutput;
