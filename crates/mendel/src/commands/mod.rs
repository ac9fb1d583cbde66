//! One module a command.
//! Each gathers its options, calls the engine and prints what comes back.

pub mod assist;
pub mod cache;
pub mod doctor;
pub mod explain;
pub mod generate;
pub mod manuals;
pub mod merge;
mod parity;
pub mod repair;
pub mod review;
