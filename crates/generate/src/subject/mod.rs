//! What is to be tested, and all around it that the search needs.

mod class;
mod existing;
mod library;
mod site;
pub(crate) mod targets;

pub(crate) use class::{Subject, is_part_of};
pub(crate) use existing::Existing;
pub(crate) use library::load;
pub(crate) use site::{Site, Survey};
