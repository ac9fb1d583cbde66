//! What can go wrong with a worker, and whose fault it is.
//! A test that hangs or ends its JVM is no error: it gets a verdict.

use std::io;
use std::path::PathBuf;

use crate::compile::CompileError;

const ERRORS_SHOWN: usize = 10;

#[derive(Debug, thiserror::Error)]
pub enum JvmError {
    #[error("cancelled")]
    Cancelled,
    #[error("cannot start {}: {source}\nCheck that JAVA_HOME names a working JDK.", program.display())]
    CannotLaunch { program: PathBuf, source: io::Error },
    #[error(
        "the JDK in {} cannot run Mendel's compiler:\n{words}\n\
         Set JAVA_HOME to a complete JDK, version 8 or later.",
        home.display()
    )]
    UnusableJdk { home: PathBuf, words: String },
    #[error(
        "the JVM for the tests did not start:\n{words}\n\
         Check its options, which come from the build and from --jvm-arg: {}",
        arguments.join(" ")
    )]
    TestJvmDoesNotStart { arguments: Vec<String>, words: String },
    #[error(
        "javac refused its options ({}): {words}\n\
         Set JAVA_HOME to the JDK that the project is built with.",
        options.join(" ")
    )]
    OptionsRefused { options: Vec<String>, words: String },
    #[error(
        "javac or an annotation processor crashed:\n{words}\nCheck that the project builds with this JDK."
    )]
    CompilerCrashed { words: String },
    #[error(
        "Mendel cannot drive the JUnit on the test class path:\n{}\
         Check that its jars are complete, of one version, and not too new for this JDK.",
        listing(errors)
    )]
    UnusableFramework { errors: Vec<CompileError> },
    /// The files of the errors are relative to the project's root.
    #[error("the main code of {module} does not compile:\n{}Fix that first.", listing(errors))]
    MainDoesNotCompile { module: String, errors: Vec<CompileError> },
    #[error("cannot read {}: {source}", path.display())]
    UnreadableSource { path: PathBuf, source: io::Error },
    #[error("a worker failed, which is a fault in Mendel:\n{words}")]
    WorkerFailed { words: String },
    #[error("cannot prepare a worker's files or connection: {0}")]
    Io(#[from] io::Error),
}

impl JvmError {
    /// Whether the project or the machine is to blame, and not Mendel.
    pub fn is_project_fault(&self) -> bool {
        !matches!(self, Self::Cancelled | Self::WorkerFailed { .. } | Self::Io(_))
    }
}

fn listing(errors: &[CompileError]) -> String {
    let mut lines: String =
        errors.iter().take(ERRORS_SHOWN).map(|error| format!("{error}\n")).collect();
    if errors.len() > ERRORS_SHOWN {
        lines += &format!("and {} more\n", errors.len() - ERRORS_SHOWN);
    }
    lines
}
