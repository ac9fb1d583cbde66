//! The search for one test's repair: propose, validate, rank.

mod accept;
mod attempt;
mod direct;
mod explore;
mod harvest;
mod propose;
mod slips;

pub use explore::Search;
pub use harvest::Repair;
