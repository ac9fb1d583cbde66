//! The ways in which each kind of change may be followed. A rule may guess: trials sort that out.

mod abstracted;
mod all;
mod arguments;
mod chains;
mod classes;
mod configured;
mod displaced;
mod exposed;
mod folded;
mod forwarded;
mod generics;
mod helper;
mod instance;
mod items;
mod member;
mod options;
mod overloads;
mod results;
mod searched;
mod stubs;

pub use abstracted::is_abstracted;
pub use all::fixes;
pub use helper::revived;
