//! Why a repair run as a whole could not be finished.

use std::io;
use std::path::PathBuf;

use mendel_java::patch::PatchError;
use mendel_jvm::JvmError;
use mendel_project::ProjectError;

pub type Result<T, E = RepairError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum RepairError {
    #[error(transparent)]
    Project(#[from] ProjectError),
    #[error(transparent)]
    Jvm(#[from] JvmError),
    #[error(
        "cannot use Mendel's cache: {0}\nCheck that its folder is writable and the disk is not full, or set MENDEL_CACHE to another folder."
    )]
    Io(#[from] io::Error),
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
    #[error(
        "the tests of {module} cannot be compiled: {error}\nCheck that the project's own build gets as far as compiling them."
    )]
    TestsDoNotCompile { module: String, error: String },
    #[error("the base cannot be built; name one that can with --base\n{0}")]
    Base(Box<RepairError>),
    #[error(transparent)]
    Patch(#[from] PatchError),
    #[error("interrupted")]
    Cancelled,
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
