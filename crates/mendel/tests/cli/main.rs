//! The binary, run as a user runs it: its messages, its exit codes,
//! and what it does and does not write.

mod assist;
mod doctor;
mod explain;
mod generate;
mod gradle;
mod housekeeping;
mod readme;
mod refusals;
mod review;
mod sandbox;
mod writing;
