//! A project's two revisions, each described as one build, and the cache that holds them.

mod model;

pub use model::{Build, Compilation, Module, ResourceFolder, TestRun};
