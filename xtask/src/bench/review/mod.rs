//! `cargo xtask bench review`: false alarms, exposed faults, and time.

mod arguments;
mod commits;
mod edits;
mod faults;
mod gutting;
mod inputs;
mod mutations;
mod quiet;
mod refactorings;
mod screening;
mod selection;
mod speed;
mod weakenings;
mod workshop;

pub use arguments::Measure;
