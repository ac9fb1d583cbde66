//! Shared, simplified expressions over the inputs of a run, with Java's exact semantics.

mod arena;
mod build;
mod constant;
mod decimal;
mod evaluate;
mod input;
mod interner;
mod java;
mod op;
mod query;
mod semantics;
mod simplify;

pub use arena::{Args, Expr, Exprs, Node};
pub use build::Relation;
pub use constant::{Const, Identity, Sort, Text};
pub use decimal::{Decimal, Rounding};
pub use input::{Assignment, Domain, Input, InputId};
pub use op::{CharClass, MathFn, Op, Padding, Side};
