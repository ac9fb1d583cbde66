//! The literal benchmark: spoils expected literals of passing tests and has Mendel repair them.
//! Which literals count is decided here, from trees and the assertion table, not by Mendel.

mod arguments;
mod census;
mod command;
mod copy;
mod flow;
mod index;
mod judge;
mod report;
mod sample;
mod spoil;

pub use arguments::Arguments;
pub use command::run;
