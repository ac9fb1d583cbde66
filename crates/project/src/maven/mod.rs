//! Maven projects: one call of the user's Maven says how each module is compiled and tested.
//! Maven generates sources and filters resources, but compiling is left to Mendel.

mod compiler;
mod description;
mod execution;
mod inputs;
pub mod invocation;
mod module;
mod plugins;
pub mod reactor;
mod resources;
mod side;
mod surefire;
mod toolchain;
mod xml;

pub use side::{modules, run_tests, toolchains};
pub use toolchain::has_toolchains;
