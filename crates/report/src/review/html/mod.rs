//! The review as one page that needs no other file.
//! Rust prepares the data; the scripts in `page/` draw one method at a time from it.

mod data;
mod document;
mod listing;

pub use document::html;
