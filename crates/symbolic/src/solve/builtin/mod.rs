//! The solver that needs nothing installed. It runs expressions backwards from the value that
//! they should have, and searches where that is not enough.

mod adopt;
mod axis;
mod climb;
mod cuts;
mod distance;
mod linear;
mod polish;
mod roots;
mod scan;
mod search;
mod stages;
mod steer;
mod template;

pub use adopt::adopt;
pub use stages::solve;
