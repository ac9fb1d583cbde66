//! Maven projects: one call of the user's Maven says how each module is compiled and tested.
//! Maven generates sources and filters resources, but compiling is left to Mendel.

pub mod invocation;
pub mod job;
pub mod reactor;
mod xml;
