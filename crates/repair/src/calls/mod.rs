//! Repairs for tests that no longer compile: each change of the API is solved once, and followed
//! at all its sites. `docs/calls.md` describes the steps.

mod adapt;
mod adaptation;
mod apis;
mod chains;
mod change;
mod conclusion;
mod discover;
mod effects;
mod fix;
mod flow;
mod graph;
mod handover;
mod instances;
mod intent;
mod leftovers;
mod obstacles;
mod problem;
mod reach;
mod render;
mod rules;
mod sites;
mod solve;
mod traced;
mod trial;
mod unwrapped;
mod uses;
mod values;
mod verdict;
mod witnesses;
mod world;

pub use adaptation::Adaptations;
pub use fix::Footing;
pub use witnesses::may_need_adapting;
