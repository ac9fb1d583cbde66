//! Repairs that keep the test's formulas: trace the failing run, slice out the literals of its
//! expected side, and solve for values with which it passes.

mod check;
mod constant;
mod doubt;
mod explore;
mod freedom;
mod guess;
mod hints;
mod offer;
mod pinning;
mod rank;
mod roles;
mod sides;
mod slice;
mod strategy;
mod suggest;
mod tracer;
mod turn;
mod unknown;
mod wrap;
mod wrappable;

pub use strategy::{Solved, solve};
