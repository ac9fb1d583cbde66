//! The two revisions as lists of files: the working tree, and the base that it is compared with.
//! Nothing here writes to the user's folder or repository.

pub mod base;
pub mod folder;
pub mod git;
pub mod history;
pub mod pair;
pub mod snapshot;
