//! Why a repair run as a whole could not be finished.

use std::io;
use std::path::PathBuf;

use mendel_java::patch::PatchError;
use mendel_jvm::JvmError;
use mendel_project::ProjectError;
use mendel_suite::SuiteError;

pub type Result<T, E = RepairError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum RepairError {
    #[error(transparent)]
    Project(#[from] ProjectError),
    #[error(transparent)]
    Jvm(#[from] JvmError),
    #[error(transparent)]
    Suite(SuiteError),
    #[error("no JUnit tests were found in {}\nMendel looks where the build does. Without a build file, name the tests' folder with --test-src and put JUnit on --classpath.", .root.display())]
    NoTests { root: PathBuf },
    #[error(
        "no test matches `{pattern}`\nName a test as Class, pkg.Class or Class#method; `*` matches any text."
    )]
    NoSuchTest { pattern: String },
    #[error(
        "no test has a literal at {pointer}\nName a test's .java file, and a line with a number, string, character or boolean."
    )]
    NoSuchLiteral { pointer: String },
    #[error("the base cannot be built; name one that can with --base\n{0}")]
    Base(Box<RepairError>),
    #[error(transparent)]
    Patch(#[from] PatchError),
    #[error("interrupted")]
    Cancelled,
}

impl From<SuiteError> for RepairError {
    fn from(error: SuiteError) -> Self {
        match error {
            SuiteError::Jvm(error) => Self::Jvm(error),
            SuiteError::Patch(error) => Self::Patch(error),
            other => Self::Suite(other),
        }
    }
}

impl From<io::Error> for RepairError {
    fn from(error: io::Error) -> Self {
        Self::Suite(error.into())
    }
}

impl RepairError {
    /// Whether the run was told to stop, whichever layer noticed.
    pub(crate) fn is_cancellation(&self) -> bool {
        matches!(
            self,
            Self::Cancelled
                | Self::Jvm(JvmError::Cancelled)
                | Self::Project(ProjectError::Cancelled)
        )
    }
}
