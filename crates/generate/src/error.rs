//! Why no tests could be generated.

use std::io;

use mendel_bytecode::ClassError;
use mendel_jvm::{CompileError, JvmError};
use mendel_project::ProjectError;
use mendel_suite::SuiteError;

pub(crate) type Result<T, E = GenerateError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum GenerateError {
    #[error(transparent)]
    Project(#[from] ProjectError),
    #[error(transparent)]
    Jvm(#[from] JvmError),
    #[error(transparent)]
    Suite(SuiteError),
    #[error("the project has no main code\nName a class on the class path, or give --main-src.")]
    NoMainCode,
    #[error("there is no class or package `{name}` in main code or on the class path{}", nearest.as_ref().map_or(String::new(), |it| format!("\nDid you mean `{it}`?")))]
    NoSuchClass { name: String, nearest: Option<String> },
    #[error("`{name}` could be {}\nGive its full name.", classes.join(" or "))]
    AmbiguousClass { name: String, classes: Vec<String> },
    #[error(
        "the tests of {module} have no JUnit on their class path\nAdd JUnit 4 or 5 to the build's test dependencies, or to --classpath."
    )]
    NoFramework { module: String },
    #[error("`{name}` stands for {count} classes\nName one class.")]
    SeveralClasses { name: String, count: usize },
    #[error("the help does not compile\n{}", Vec::from_iter(.0.iter().map(ToString::to_string)).join("\n"))]
    BrokenHelp(Vec<CompileError>),
    #[error("cannot read {class}: {source}")]
    UnreadableClass { class: String, source: ClassError },
}

impl From<SuiteError> for GenerateError {
    fn from(error: SuiteError) -> Self {
        match error {
            SuiteError::Jvm(error) => Self::Jvm(error),
            other => Self::Suite(other),
        }
    }
}

impl From<io::Error> for GenerateError {
    fn from(error: io::Error) -> Self {
        SuiteError::from(error).into()
    }
}
