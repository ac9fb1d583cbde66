//! Compiles and runs one version of a test on the new main code, apart from the repair pipeline,
//! and describes what it says and does.

mod assertions;
mod calls;
mod lab;
mod members;
mod program;

pub use calls::{Call, Calls, Step};
pub use lab::{Breakage, Lab, Run};
pub use members::{Member, Members};
pub use program::Program;
