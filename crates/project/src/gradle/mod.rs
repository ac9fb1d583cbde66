//! Gradle projects: one call of the user's Gradle says how each project is compiled and tested.
//! Gradle generates sources and processes resources, but compiling Java is left to Mendel.

mod description;
mod files;
mod invocation;
mod modules;
mod side;
mod test_task;

pub use files::{Root, role};
pub use invocation::run_tests;
pub use side::{may_name_toolchain, modules, toolchains};
