//! A project's two revisions, each described as one build, and the cache that holds them.

mod cache;
mod control;
mod error;
mod jdk;
mod key;
mod model;
mod platform;

pub use cache::Cache;
pub use control::{Cancel, NoProgress, Progress};
pub use error::ProjectError;
pub use jdk::Jdk;
pub use key::Key;
pub use model::{Build, Compilation, Module, ResourceFolder, TestRun};
