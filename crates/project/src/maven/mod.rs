//! Maven projects: one call of the user's Maven says how each module is compiled and tested.
//! Maven generates sources and filters resources, but compiling is left to Mendel.

mod answer;
mod arguments;
mod compiler;
mod description;
mod execution;
mod inputs;
pub mod invocation;
pub mod job;
mod module;
mod plugins;
pub mod reactor;
mod resources;
mod surefire;
mod xml;
