//! What the user says about a project, on the command line or in its configuration.
//! Relative paths start at `Settings::dir`.

use std::path::PathBuf;

use crate::choice::TestChoice;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The project's root, or a folder inside it.
    pub dir: PathBuf,
    /// A git revision, `A...B` for a merge base, or a folder. `None` lets Mendel pick a revision.
    pub base: Option<String>,
    /// The git revision that stands for the new side. `None` for the working tree.
    pub head: Option<String>,
    /// If given, no build tool runs.
    pub plain: Option<Plain>,
    /// For the JVMs that run tests, after the arguments that the build gives them.
    pub jvm_args: Vec<String>,
    /// For Maven or Gradle, such as a profile.
    pub build_args: Vec<String>,
    pub choice: TestChoice,
}

/// A project without a build tool.
#[derive(Clone, Debug, Default)]
pub struct Plain {
    /// Jars, folders of classes, and `folder/*` for all the jars in a folder.
    pub classpath: Vec<PathBuf>,
    /// Empty for `src/main/java`.
    pub main_src: Vec<PathBuf>,
    /// Empty for `src/test/java`.
    pub test_src: Vec<PathBuf>,
    pub release: Option<u32>,
    /// `None` for UTF-8.
    pub encoding: Option<String>,
}
