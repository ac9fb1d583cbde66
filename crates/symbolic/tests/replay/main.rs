//! Replays real runs, on each JDK of `MENDEL_TEST_JDKS`.

mod faults;
mod harness;
mod inputs;
mod intent;
mod proofs;
mod scenarios;
mod subroutines;
