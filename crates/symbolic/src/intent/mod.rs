//! What a test is about, as its run shows it, and how alike two tests are in that.
//! The measure of path conditions is from "Intent-Preserving Test Repair" (Li, d'Amorim, Orso).

mod alignment;
mod clause;
mod features;
mod forest;
mod labels;
mod reader;
mod similarity;

pub use reader::{Intent, Reader};
pub use similarity::Signals;
