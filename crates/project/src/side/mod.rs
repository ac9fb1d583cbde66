//! The copies in the cache in which the two revisions are built and tested.
//! Whatever happened to a copy, the next use starts from exactly the files that it should hold.

pub mod answer;
pub mod job;
pub mod metadata;
pub mod mirror;
pub mod place;
