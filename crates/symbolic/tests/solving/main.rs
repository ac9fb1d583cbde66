//! The solver on examples: which solutions it gives, in which order, and what it says otherwise.

mod answers;
mod numbers;
mod sketch;
mod strings;
mod with_z3;
