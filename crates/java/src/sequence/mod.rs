//! Typed call sequences: the operations that a class offers, terms that are built from them,
//! the terms that a method's bytecode evaluates, and a search for terms of a wanted type.

mod body;
mod constants;
mod instructions;
mod lookup;
mod operation;
mod search;
mod term;

pub use body::Body;
pub use operation::{Kind, Operation, Parameter};
pub use search::{Guide, Priced, Search};
pub use term::{Slot, Term};
