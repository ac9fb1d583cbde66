//! `cargo xtask bench review`: false alarms, exposed faults, and time.

mod arguments;
mod commits;
mod faults;
mod mutations;
mod quiet;
mod screening;
mod workshop;

pub use arguments::Measure;
