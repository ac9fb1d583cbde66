//! What replay asks of the models.

use crate::call::{Call, Callback, Modelled};
use crate::memory::{Memory, Shadow};

/// What is known of the inside of a mutable library object.
#[derive(Clone, Debug)]
pub enum State {}

impl State {
    /// The values that it holds, and the objects that it is a view of. They escape with it.
    pub fn contents(&self) -> Vec<Shadow> {
        match *self {}
    }

    /// How many `contents` there are, in constant time.
    pub fn size(&self) -> usize {
        match *self {}
    }
}

/// Follows a finished call. If it declines, its guards are dropped and the operands escape.
pub fn apply(_call: &Call, _memory: &mut Memory) -> Option<Modelled> {
    None
}

/// The text that concatenation makes of `value`, whose declared type has this descriptor.
/// The expression may be a constant. `callbacks` holds any `toString` that had probes.
pub fn text_of(
    value: Shadow,
    descriptor: &str,
    _callbacks: &[Callback],
    memory: &mut Memory,
) -> Option<Modelled> {
    let content = memory.content(value)?;
    let expr = match descriptor {
        "I" | "J" | "F" | "D" => memory.exprs.apply(crate::expr::Op::ToString, &[content])?,
        _ => memory.heap.text(value.concrete).map(|_| content)?,
    };
    Some(Modelled { expr: Some(expr), deps: value.deps })
}
