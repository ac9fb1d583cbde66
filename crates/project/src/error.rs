//! Why a project cannot be opened or built.
//! Each message names the input and says what to do about it.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum ProjectError {
    #[error("no JDK was found; install one (8 or later), and put it on the PATH or set JAVA_HOME")]
    NoJdk,
    #[error("there is no JDK in {}; set JAVA_HOME to the folder that holds bin/javac", home.display())]
    NotAJdk { home: PathBuf },
    #[error(
        "{} is a Java runtime without javac; install a full JDK and set JAVA_HOME to it",
        home.display()
    )]
    NoCompiler { home: PathBuf },
    #[error("the JDK in {} is version {version}; set JAVA_HOME to JDK 8 or later", home.display())]
    JdkTooOld { home: PathBuf, version: String },
    #[error("this user has no cache folder; set MENDEL_CACHE to a writable folder")]
    NoCacheFolder,
    #[error(
        "cannot use {} as the cache ({source}); set MENDEL_CACHE to a writable folder",
        path.display()
    )]
    UnusableCache { path: PathBuf, source: io::Error },
    #[error("cancelled")]
    Cancelled,
}

impl ProjectError {
    /// Whether the command line or the configuration is at fault, rather than the project.
    pub fn is_usage(&self) -> bool {
        false
    }
}
