//! Sequences as Java: tests in the project's own JUnit, and the classes that the solver traces.

mod body;
mod conventions;
mod expressions;
mod file_factory;
mod files;
mod helpers;
mod names;
mod phrases;
mod seed;
mod titles;

pub(crate) use conventions::Conventions;
pub(crate) use files::{Printed, driver, file, helper, place_in_file, statements};
pub(crate) use seed::{SeedCode, seed, seed_name, variable_for};
