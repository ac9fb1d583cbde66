//! Values passing through the standard collections. A collection's shape (its size, and which slot
//! an index or key means) is concrete and kept so by guards; its elements keep their shadows.

mod contents;
mod factories;
mod iterators;
mod lookup;
mod maps;
mod queries;
mod sequences;
pub mod streams;
mod table;

pub use contents::Aspect;
pub use factories::{constructors, factory, utility};
pub use iterators::{Cursor, entry, iterator};
pub use queries::collection;
pub use table::Table;
