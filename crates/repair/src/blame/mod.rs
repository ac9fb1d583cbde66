//! The changes outside the tests, and what they have to do with one run.

mod causes;
mod hunks;
mod touched;

pub use causes::Blame;
pub use hunks::terms;
pub use touched::Touched;
