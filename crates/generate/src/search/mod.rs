//! The many-objective search: every goal that a test has come near keeps its closest tests, and
//! these are changed until one reaches it. The solver takes the goals on which that stalls.

mod archive;
mod breeding;
mod closest;
mod documents;
mod edits;
mod engine;
mod examples;
mod fallback;
mod growth;
mod helped;
mod literals;
mod numerals;
mod patterns;
mod seeds;
mod stock;
mod texts;

pub use archive::{Archive, Candidate, Sample, Standing};
pub(crate) use closest::minimise;
pub(crate) use documents::documents;
pub(crate) use engine::{Limits, Search};
pub(crate) use examples::lift;
pub(crate) use fallback::Fallback;
pub(crate) use seeds::Seeds;

fn pick<'a, T>(random: &mut fastrand::Rng, items: &'a [T]) -> Option<&'a T> {
    items.get(random.usize(..items.len().max(1)))
}
