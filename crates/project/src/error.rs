//! Why a project cannot be opened or built.
//! Each message names the input and says what to do about it.

use std::io;
use std::path::{Path, PathBuf};

pub type Result<T, E = ProjectError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum ProjectError {
    #[error("no JDK was found; install one (8 or later), and put it on the PATH or set JAVA_HOME")]
    NoJdk,
    #[error("there is no JDK in {home}; set JAVA_HOME to the folder that holds bin/javac")]
    NotAJdk { home: PathBuf },
    #[error("{home} is a Java runtime without javac; install a full JDK and set JAVA_HOME to it")]
    NoCompiler { home: PathBuf },
    #[error("the JDK in {home} is version {version}; set JAVA_HOME to JDK 8 or later")]
    JdkTooOld { home: PathBuf, version: String },
    #[error(
        "the project is written for Java {release}, but the JDK is {major}; set JAVA_HOME to JDK {release} or later"
    )]
    ReleaseTooNew { release: u32, major: u32 },

    #[error("the build has no module `{name}`; give --module one of: {known}")]
    NoSuchModule { name: String, known: String },
    #[error("the formatter `{command}` failed:\n{message}")]
    Formatter { command: String, message: String },

    #[error("this user has no cache folder; set MENDEL_CACHE to a writable folder")]
    NoCacheFolder,
    #[error("cannot use {path} as the cache ({cause}); set MENDEL_CACHE to a writable folder")]
    UnusableCache { path: PathBuf, cause: io::Error },
    #[error("MENDEL_CACHE_SIZE is `{text}`, which is no size; write one such as 500MB or 10GB")]
    BadCacheSize { text: String },

    #[error("there is no folder {path}; check the value of {option}")]
    NoSuchFolder { path: PathBuf, option: &'static str },
    #[error(
        "{path} is outside the project in {root}; use -C to name a folder that holds all sources"
    )]
    OutsideProject { path: PathBuf, root: PathBuf },
    #[error("the classpath names {path}, which does not exist; correct --classpath")]
    NoSuchClasspathEntry { path: PathBuf },
    #[error(
        "there is no pom.xml or Gradle script in {dir} or above it; run Mendel inside a project, or give --classpath to do without a build tool"
    )]
    NoBuildFile { dir: PathBuf },
    #[error(
        "no project in {root} has Gradle's Java plugin; give the jars that its tests need with --classpath"
    )]
    NoJavaPlugin { root: PathBuf },
    #[error(
        "the pattern of test classes `{pattern}` is not understood ({reason}); simplify it in the build"
    )]
    BadTestPattern { pattern: String, reason: String },

    #[error(
        "git is not on the PATH; install it, or name a folder that holds the old code with --base"
    )]
    NoGit,
    #[error(
        "{root} has no git history to compare with; commit the working version before you change it, or name a folder that holds the old code with --base"
    )]
    NoHistory { root: PathBuf },
    #[error(
        "the repository has a single commit and no changes, so there is nothing to compare; change the code first, or name a folder that holds the old code with --base"
    )]
    NothingToCompare,
    #[error(
        "this shallow clone does not reach back to `{revision}`; run `git fetch --unshallow` (in GitHub Actions, check out with `fetch-depth: 0`), or name a later revision"
    )]
    ShallowClone { revision: String },
    #[error(
        "`{base}` is neither a git revision nor a folder; give --base a commit, branch, tag or folder that holds the old code"
    )]
    NoSuchBase { base: String },
    #[error(
        "the base `{base}` holds none of this project's sources; give --base a revision or folder with the same layout as {root}"
    )]
    EmptyBase { base: String, root: PathBuf },
    #[error(
        "the base `{base}` is the project itself; give --base a folder that holds the old code"
    )]
    BaseIsProject { base: String },
    #[error("`{revision}` is no git revision; give the range a commit, branch or tag there")]
    NoSuchCommit { revision: String },
    #[error("`{left}` and `{right}` share no history; write two dots to compare them directly")]
    NoMergeBase { left: String, right: String },
    #[error("`{head}` does not hold the project in {root}; end the range at a revision that does")]
    EmptyHead { head: String, root: PathBuf },
    #[error("`git {command}` failed; check that it works in the project's folder:\n{message}")]
    Git { command: String, message: String },

    #[error(
        "Maven is not on the PATH, and the project has no working mvnw; install Maven, or give --classpath to do without it"
    )]
    NoMaven,
    #[error(
        "Gradle is not on the PATH, and the project has no working gradlew; install Gradle, or give --classpath to do without it"
    )]
    NoGradle,
    #[error(
        "{tool} could not read {what}:\n{message}\nMake `{check}` work there, or give --classpath to do without {tool}."
    )]
    BuildTool { tool: &'static str, check: &'static str, what: String, message: String },
    #[error(
        "the tests need {coordinate} to run, and it could not be fetched; add that jar to the test classpath\n{reason}"
    )]
    NoLauncher { coordinate: String, reason: String },

    #[error("cannot run {program} ({cause}); check that it is installed and executable")]
    CannotRun { program: PathBuf, cause: io::Error },
    #[error("cannot read or write {path} ({cause}); check its permissions and the free space")]
    File { path: PathBuf, cause: io::Error },
    #[error(
        "cannot write to the cache ({0}); free some space, or set MENDEL_CACHE to another folder"
    )]
    Cache(io::Error),
    #[error("cancelled")]
    Cancelled,
}

impl ProjectError {
    /// Whether the command line or the configuration is at fault, rather than the project.
    pub fn is_usage(&self) -> bool {
        matches!(
            self,
            Self::NoSuchFolder { .. }
                | Self::NoSuchModule { .. }
                | Self::BadCacheSize { .. }
                | Self::OutsideProject { .. }
                | Self::NoSuchClasspathEntry { .. }
                | Self::NoBuildFile { .. }
                | Self::NoJavaPlugin { .. }
                | Self::NoHistory { .. }
                | Self::NothingToCompare
                | Self::ShallowClone { .. }
                | Self::NoSuchBase { .. }
                | Self::NoSuchCommit { .. }
                | Self::NoMergeBase { .. }
                | Self::EmptyHead { .. }
                | Self::EmptyBase { .. }
                | Self::BaseIsProject { .. }
        )
    }
}

impl From<io::Error> for ProjectError {
    fn from(cause: io::Error) -> Self {
        Self::Cache(cause)
    }
}

/// Names the file that an I/O error is about.
pub trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> At<T> for std::result::Result<T, E> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| ProjectError::File { path: path.to_owned(), cause: cause.into() })
    }
}
