//! Why a review could not be finished.

use std::io;
use std::path::PathBuf;

use mendel_jvm::JvmError;
use mendel_project::ProjectError;
use mendel_suite::SuiteError;

pub type Result<T, E = ReviewError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum ReviewError {
    #[error(transparent)]
    Project(#[from] ProjectError),
    #[error(transparent)]
    Suite(#[from] SuiteError),
    #[error(transparent)]
    Generate(#[from] mendel_generate::GenerateError),
    #[error("no JUnit tests ran in {}\nA review shows what the tests see. Without a build file, name their folder with --test-src and put JUnit on --classpath.", .root.display())]
    NoTests { root: PathBuf },
    #[error("the base cannot be built; name one that can\n{0}")]
    Base(Box<ReviewError>),
    #[error("interrupted")]
    Cancelled,
}

impl From<JvmError> for ReviewError {
    fn from(error: JvmError) -> Self {
        Self::Suite(error.into())
    }
}

impl From<io::Error> for ReviewError {
    fn from(error: io::Error) -> Self {
        Self::Suite(error.into())
    }
}
