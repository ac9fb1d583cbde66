//! The binary, run as a user runs it: its messages, its exit codes,
//! and what it does and does not write.

mod assist;
mod choices;
mod doctor;
mod evidence;
mod explain;
mod generate;
mod gradle;
mod housekeeping;
mod interruptions;
mod readme;
mod refusals;
mod review;
mod sandbox;
mod saved_files;
mod schemas;
mod selection;
mod shards;
mod writing;
