//! The generator's benchmark: JaCoCo, PIT and plain JUnit judge the tests that it writes.

mod arguments;
mod command;
mod judges;
mod rows;
mod subjects;

pub use arguments::Arguments;
pub use command::run;
