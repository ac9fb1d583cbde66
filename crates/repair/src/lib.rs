//! Finds the tests that a change broke, says why, and repairs those that are out of date.
//! The pipeline: survey, triage, propose, validate, confirm, group.

mod behaviour;
mod blame;
mod calls;
mod clinic;
mod confirm;
mod error;
mod exception;
mod expectation;
mod faults;
mod filter;
mod groups;
mod job;
mod lab;
mod merge;
mod module;
mod old_side;
pub use mendel_jvm::probed;
pub mod measure;
mod pointer;
mod predecessors;
mod proposal;
pub mod result;
mod scene;
mod search;
mod selection;
mod sharing;
mod survey;
mod symbolic;
mod triage;

pub use error::RepairError;
pub use job::{Job, Options, repair};
pub use module::STAGE_AFTER_BUILDS;
pub use pointer::Pointer;
