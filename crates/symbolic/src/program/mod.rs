//! The classes that a trace ran, without their probes, in the form in which replay walks them.

mod classes;
mod decode;
mod dynamic;
mod idioms;
mod instruction;
mod regions;

pub(crate) use classes::Method;
pub use classes::Program;
pub(crate) use dynamic::{Linkage, Piece};
pub(crate) use instruction::{Callee, Dispatch, Instruction, Switch};
pub(crate) use regions::{Region, Variable, successors};
