//! Compiling Java on warm workers: errors, typed trees, and class files cached by content.
//! No user class is ever run here, apart from annotation processors.

pub(crate) mod archive;
mod cached;
mod increment;
mod inputs;
mod install;
mod library;
mod named;
mod offsets;
mod pool;
mod request;
mod wire;

pub use inputs::compilation_key;
pub use install::{install_classes, uninstall_classes};
pub(crate) use pool::Pool;
pub use request::{CompileError, CompileRequest, Compiled, Source};
