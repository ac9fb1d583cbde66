//! Writing a new value the way that the literal which it replaces was written.

mod number;
mod string;
mod text_block;

pub use number::{exponent_like, float_like, integer_like, roundest_within};
pub use string::Escapes;
pub use text_block::text_block_like;
