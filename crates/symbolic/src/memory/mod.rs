//! What replay knows of the JVM's memory: values with their shadows, objects, and what depends on
//! what. Instructions and models both work on it.

mod arrays;
mod deps;
mod heap;
mod objects;
mod reach;
mod shadow;
mod store;

pub use deps::{Dependencies, Deps, LossId, Source};
pub(crate) use heap::FieldId;
pub use heap::Heap;
pub use objects::{Class, Description, ObjectId};
pub use shadow::{Concrete, Shadow};
pub use store::Memory;
