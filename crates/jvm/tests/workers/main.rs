//! Drives real workers on every JDK that the tests are given.
//! All tests share one cache, and one pool of compilers for each JDK.

mod builds;
mod compiling;
mod faults;
mod increments;
mod isolation;
mod junit3;
mod junit4;
mod platform;
mod support;
mod trees;
