//! Walks the bytecode beside a trace, with a shadow of every value. Each file holds one family of
//! instructions as methods of `Machine`; `docs/symbolic.md` says how they fit together.

mod arithmetic;
mod arrays;
mod branches;
mod callbacks;
mod checks;
mod choices;
mod clues;
mod crossings;
mod driver;
mod entry;
mod exceptions;
mod fields;
mod inputs;
mod invoke;
mod lambdas;
mod loops;
mod machine;
mod patterns;
mod records;
mod references;
mod reflection;
mod results;
mod step;
mod strings;
mod switches;
mod thread;

pub use driver::replay;
pub use inputs::Options;
