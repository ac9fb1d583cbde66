//! Repairs for an exception that changed its type, is no longer thrown, or is thrown now.

mod expected;
mod gone;
mod retyped;
mod unexpected;

pub use expected::{Expected, proposals};
