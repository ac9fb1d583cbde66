//! What Mendel's pages have in common: one file with its style and script, and coloured source.

mod document;
pub(crate) mod highlight;

pub use document::Document;
pub use highlight::coloured_lines;
