//! Seeded property tests: operators and models say what the real JVM does, and simplification
//! keeps values.

mod formulas;
#[allow(dead_code)]
#[path = "../replay/harness.rs"]
mod harness;
mod models;
mod operators;
mod samples;
mod simplification;
