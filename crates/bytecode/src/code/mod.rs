//! Method bodies, decoded so that instructions are named by their position in a list.
//! Byte offsets exist only while decoding and encoding.

mod body;
mod edits;
mod frame;
mod offsets;
mod op;

pub use body::{Code, Handler, LineStart};
pub use edits::Edits;
pub use op::Op;
