//! Decodes what `worker/probe` recorded: the objects of a trace, and the events of each thread.

mod events;
mod objects;

pub(crate) use events::{Event, Part};
pub(crate) use objects::KnownObjects;
