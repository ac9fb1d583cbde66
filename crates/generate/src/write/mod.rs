//! Sequences as Java: tests in the project's own JUnit, and the classes that the solver traces.

mod body;
mod conventions;
mod expressions;
mod files;
mod names;

pub(crate) use conventions::Conventions;
pub(crate) use files::{Printed, driver, file, place_in_file, statements};
