//! A project's two revisions, each described as one build, and the cache that holds them.

mod arguments;
mod cache;
mod control;
mod error;
mod gradle;
mod jdk;
mod key;
mod language;
mod launcher;
mod layout;
mod maven;
mod model;
mod paths;
mod patterns;
mod plain;
mod platform;
mod process;
mod project;
mod revision;
mod settings;
mod side;
mod tool;
mod z3;

pub use cache::Cache;
pub use control::{Cancel, NoProgress, Progress};
pub use error::ProjectError;
pub use jdk::Jdk;
pub use key::Key;
pub use layout::Layout;
pub use model::{Build, Compilation, Module, ResourceFolder, TestRun};
pub use patterns::ClassFilter;
pub use project::Project;
pub use revision::base::Base;
pub use revision::range::Range;
pub use settings::{Plain, Settings};
pub use z3::{Silence, Z3, Z3Error, Z3Session};
