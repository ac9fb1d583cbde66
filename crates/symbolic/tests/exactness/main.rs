//! Seeded property tests: operators and models say what the real JVM does, and simplification
//! keeps values.

mod formulas;
mod operators;
mod samples;
mod simplification;
