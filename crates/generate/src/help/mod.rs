//! What a person has given the generator: a help class among the tests, and blocks of `mendel.toml`.

mod class;
mod files;
mod gathered;
mod idle;
mod marks;
mod pattern;
mod probed;
mod report;
mod roles;
mod settings;

pub(crate) use class::{HelpClass, HelpFile};
pub(crate) use gathered::Help;
pub(crate) use marks::mark_for;
pub use pattern::Pattern;
pub(crate) use report::{report, trouble};
pub(crate) use roles::stub_name;
pub(crate) use settings::LARGEST_LOOP_BOUND;
pub use settings::{Block, Mark, Settings};
