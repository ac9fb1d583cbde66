//! From an archive to a file of tests: choose and shrink sequences, find what to assert, and confirm.

mod bench;
mod checks;
mod confirm;
mod effects;
mod faults;
mod observe;
mod select;
mod shrink;
mod steps;
mod suspicions;

pub(crate) use bench::ELSEWHERE;
pub(crate) use checks::Test;
pub(crate) use observe::with_observers;
pub(crate) use shrink::shrink;
pub(crate) use steps::finish;
