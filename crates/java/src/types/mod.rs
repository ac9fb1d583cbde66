//! Static types with their type arguments: reading them, and which of them fits which.

mod model;
mod printed;
mod relations;
mod signature;

pub use model::{Bindings, OBJECT, Type};
pub use signature::Signature;
