//! Local rewrites, made as each expression is built. A rule keeps the value wherever the original
//! has one, and looks only a fixed depth into arguments, which are simplified already.

mod arithmetic;
mod bounds;
mod comparisons;
mod logic;
mod rules;
mod strings;
