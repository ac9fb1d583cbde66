//! The kinds of project that Mendel can describe, and what each file is to a project.
//! A file's role is guessed from its path, since it is needed before any build tool has run.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Maven,
    Gradle,
    Plain,
}

impl fmt::Display for Layout {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Maven => "Maven",
            Self::Gradle => "Gradle",
            Self::Plain => "plain folders",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Main,
    Test,
    BuildFile,
    Other,
}
