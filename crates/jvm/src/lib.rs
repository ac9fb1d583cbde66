//! Worker processes and their protocol: compile Java, export its trees, run its tests.

mod results;

pub use results::{Selector, TestId, TestResult, Verdict};
