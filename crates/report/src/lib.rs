//! Turns results into text, JSON, Markdown and patches. Nothing here touches a file or a stream:
//! text always carries its colours, and the stream that prints it drops them if it must.

mod checkup;
mod emphasis;
mod explanation;
mod generation;
mod git_patch;
mod hunks;
mod json;
mod markdown;
pub mod page;
mod paths;
mod report;
pub mod review;
mod sarif;
pub mod style;
mod summary;
mod text;
mod unpatched;
mod wording;

pub use checkup::{Check, Checkup, Status};
pub use explanation::Explanations;
pub use generation::Generation;
pub use git_patch::git_patch;
pub use json::json;
pub use markdown::markdown;
pub use paths::Paths;
pub use report::{Delivery, Report};
pub use text::{Detail, Text};
pub use wording::{count, short_test_name};
