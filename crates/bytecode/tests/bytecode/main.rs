//! Checks the rewriter against real libraries and the JVM's verifier, and the probes
//! against the small programs in `tests/java`.

#![allow(clippy::unwrap_used)]

mod ambient;
mod calls;
mod damage;
mod exits_and_lines;
mod info;
mod libraries;
mod limits;
mod scenario;
mod support;
mod values;
