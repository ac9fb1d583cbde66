//! The two revisions as lists of files: the working tree or a commit, and its base.
//! Nothing here writes to the user's folder or repository.

pub mod base;
pub mod folder;
pub mod git;
pub mod history;
pub mod pair;
pub mod range;
pub mod snapshot;
