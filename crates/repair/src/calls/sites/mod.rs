//! Writes a fix at the sites of its change, in the words and layout of each.

mod around;
mod calls;
mod casts;
mod chains;
mod classes;
mod draft;
mod exceptions;
mod fields;
mod inputs;
mod lambdas;
mod locals;
mod overrides;
mod references;
mod results;
mod rewired;
mod stubs;
mod subclasses;
mod wrapped;

pub use draft::{Draft, FileDraft};
