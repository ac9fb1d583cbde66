//! Decides what kind of failure a broken test has, and so whether it may be repaired at all.

mod alone;
mod finding;
mod history;
mod regression;
mod user_edits;

pub use alone::{Alone, rerun_alone};
pub use finding::{Diagnosis, Finding};
pub use history::{History, Standing, headline};
pub use regression::{accident, is_timeout};
pub use user_edits::UserEdits;
