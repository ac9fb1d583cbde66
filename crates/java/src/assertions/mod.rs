//! The one table that says what each assertion checks, and how each library writes a new one.

mod found;
mod rule;
mod table;

pub use found::Assertion;
pub use rule::{AssertionRule, Check, Dialect, ValueConstructor};
pub use table::{Table, TableError};
