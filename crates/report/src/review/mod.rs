//! The reports of a review.
//! Text and Markdown print one outline; JSON, SARIF and the page read the result itself.

mod html;
mod json;
mod markdown;
mod outline;
mod report;
mod sarif;
mod sections;
mod text;
mod wording;

pub use html::html;
pub use json::json;
pub use markdown::markdown;
pub use report::Report;
pub use sarif::sarif;
pub use text::text;
