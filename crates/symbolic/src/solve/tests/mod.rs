//! Seeded property tests, on the random formulas that also test the operators.

#[path = "../../../tests/exactness/formulas.rs"]
pub mod formulas;
mod planted;
#[path = "../../../tests/exactness/samples.rs"]
pub mod samples;
