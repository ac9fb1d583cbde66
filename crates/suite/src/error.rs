//! Why a revision or its tests could not be compiled.

use std::io;

use mendel_java::patch::PatchError;
use mendel_jvm::JvmError;

pub type Result<T, E = SuiteError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum SuiteError {
    #[error(transparent)]
    Jvm(#[from] JvmError),
    #[error(
        "cannot use Mendel's cache: {0}\nCheck that its folder is writable and the disk is not full, or set MENDEL_CACHE to another folder."
    )]
    Io(#[from] io::Error),
    #[error(
        "the tests of {module} cannot be compiled: {error}\nCheck that the project's own build gets as far as compiling them."
    )]
    TestsDoNotCompile { module: String, error: String },
    #[error(transparent)]
    Patch(#[from] PatchError),
}
