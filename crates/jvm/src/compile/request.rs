//! What a compiler is asked, and what it answers.
//! Sources travel as text, so an edited file is compiled without being written anywhere.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use mendel_java::tree::Tree;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// Names the file in errors and trees. It need not exist.
    pub path: PathBuf,
    pub text: Arc<str>,
}

/// Paths on the class path, in options and for the output are absolute.
#[derive(Clone, Debug, Default)]
pub struct CompileRequest {
    pub sources: Vec<Source>,
    /// Searched for classes and annotation processors, never for sources.
    pub classpath: Vec<PathBuf>,
    pub options: Vec<String>,
    /// Where class files go if there are no errors. With `None` the sources are only checked.
    pub output: Option<PathBuf>,
    /// The sources whose trees are wanted, also when there are errors.
    pub trees: Vec<PathBuf>,
    /// Whether the tree of each source that has an error is wanted as well.
    pub trees_of_errors: bool,
    /// Classes of the JDK or the class path to copy to `output`, in place of a compilation.
    pub copied_classes: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Compiled {
    pub errors: Vec<CompileError>,
    pub trees: HashMap<PathBuf, Tree>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompileError {
    pub file: Option<PathBuf>,
    /// Byte offsets in the source's text; empty if javac gave none or the file was generated.
    pub span: Range<usize>,
    /// The byte offset at which javac would put its caret.
    pub position: usize,
    /// From 1; 0 if there is none.
    pub line: u32,
    /// javac's key for the message, such as `compiler.err.cant.resolve.location`.
    pub code: String,
    /// In English.
    pub message: String,
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}:{}: ", file.display(), self.line)?;
        }
        f.write_str(&self.message)
    }
}
