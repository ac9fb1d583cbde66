//! The behavioural diff of a change: what the same tests see on the old and on the new code.

pub mod result;
