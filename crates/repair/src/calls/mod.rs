//! Repairs for tests that no longer compile: each change of the API is followed once, everywhere.

mod adapt;
mod renames;
mod sites;

pub use adapt::Adaptations;
