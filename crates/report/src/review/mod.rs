//! The reports of a review.
//! Text and Markdown print one outline; JSON, SARIF and the page read the result itself.

mod json;
mod outline;
mod report;
mod sections;
mod text;
mod wording;

pub use json::json;
pub use report::Report;
pub use text::text;
