//! Proves that no run can take a branch, by refuting every path to it within its method.
//! Parameters, fields and the results of calls are left free, so no caller can make a proof wrong.

mod conditions;
mod graph;
mod paths;
mod state;

pub use paths::{Proof, prove_unreachable};
