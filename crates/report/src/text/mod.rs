//! The repair report for a terminal or a log.
//! Its parts can be had one by one, so that a prompt can stand between them.

mod code;
mod failures;
mod groups;
mod page;
mod whole;

pub(crate) use code::common_margin;
pub(crate) use page::Page;
pub use whole::{Detail, Text};
