//! The values that a new parameter or receiver may be given, each source in a file of its own.

mod accessors;
mod added;
mod built;
mod callers;
mod converted;
mod extents;
mod inside;
mod named;
mod neutral;
mod scope;
mod switched;

pub use accessors::is_neutral;
pub use converted::{LIBRARY_CLASSES, conversions};
pub use extents::measures_what_it_drops;
pub use neutral::zero;
pub use scope::spelling;
