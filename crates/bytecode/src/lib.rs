//! Reads class files, and rewrites their methods to hold probes.
//! Bytes go in and bytes come out: this crate knows no files, processes or Java source.

mod bytes;
mod class_file;
mod code;
mod declared;
pub mod descriptor;
pub mod digest;
mod error;
mod flow;
mod goals;
mod info;
mod loadable;
mod modified_utf8;
pub mod opcode;
mod pool;
mod probes;

pub use class_file::{Attribute, ClassFile, Member};
pub use code::{Code, Edits, Handler, LineStart, Op};
pub use declared::Declared;
pub use error::ClassError;
pub use flow::{Edge, post_dominators};
pub use goals::{Goal, goals, goals_with};
pub use info::{Catch, ClassInfo, FieldInfo, Instruction, MethodInfo, Operand};
pub use loadable::{CallSite, Loadable};
pub use pool::{MemberRef, Pool};
pub use probes::{
    FaultSite, Probed, Probes, Site, SiteKind, entry_number, faults, instrument, needs_no_guard,
    reaches_outside, redirect,
};
