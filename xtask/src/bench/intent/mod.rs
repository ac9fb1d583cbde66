//! The intent benchmark: a test that runs other code in the next release should still be more
//! like its successor there than like any other test.

mod arguments;
mod command;
mod matching;
mod release;

pub use arguments::Arguments;
pub use command::run;
