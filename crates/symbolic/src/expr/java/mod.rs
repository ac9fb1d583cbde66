//! Expressions in Java's syntax, for reports and for tests against the JVM.

mod forms;
mod literal;
mod printer;
