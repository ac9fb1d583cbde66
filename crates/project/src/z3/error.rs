//! Why Z3 cannot be used or installed, each with its remedy.

use std::io;
use std::path::PathBuf;

use crate::error::ProjectError;

const INSTALL: &str = "`mendel doctor --install` gets a build that fits";
const BY_HAND: &str = "install Z3 5 or later yourself, on the PATH or named by --z3";

#[derive(Debug, thiserror::Error)]
pub enum Z3Error {
    #[error("there is no Z3 in the cache or on the PATH; {INSTALL}")]
    Absent,
    #[error("{program} does not run as Z3 ({reason}); check the `z3` setting, or {BY_HAND}")]
    Unusable { program: PathBuf, reason: String },
    #[error(
        "{program} is Z3 {version}, and versions before 5 hang on long strings and print numbers \
         differently; {INSTALL}"
    )]
    TooOld { program: PathBuf, version: String },
    #[error("Mendel knows no build of Z3 for {platform}; {BY_HAND}")]
    NoBuild { platform: String },
    #[error(
        "cannot download {what} ({reason}); check the network and pip's settings, or {BY_HAND}"
    )]
    Download { what: String, reason: String },
    #[error(
        "{file} has the SHA-256 {found}, not {expected}, so nothing was installed; check the \
         package index that pip is set to use"
    )]
    Checksum { file: String, expected: String, found: String },
    #[error("the build of Z3 for this platform does not run here ({reason}); {BY_HAND}")]
    Incompatible { reason: String },
    #[error("cannot unpack Z3 into the cache ({0}); check its permissions and the free space")]
    Unpack(#[from] io::Error),
    #[error(transparent)]
    Tool(#[from] ProjectError),
}
