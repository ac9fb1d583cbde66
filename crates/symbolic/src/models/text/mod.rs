//! Making and reading text: printing values, formatting, builders, writers and readers.

mod buffer;
mod builders;
mod format;
mod joiners;
mod printing;
mod readers;

pub use buffer::Buffer;
pub use builders::{builder, constructors};
pub use joiners::{Joiner, joiner};
pub use readers::{Reader, reader};
