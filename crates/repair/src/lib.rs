//! Finds the tests that a change broke, says why, and repairs those that are out of date.

pub mod result;
