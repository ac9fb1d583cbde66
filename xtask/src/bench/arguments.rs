//! The benchmark's command line.
//! All that it knows about a project comes from here.

use std::env;
use std::path::{self, Path, PathBuf};

use anyhow::Result;
use mendel_project::{Plain, Settings};

#[derive(Debug, Default, clap::Args)]
pub struct Arguments {
    /// A git repository, which is only read
    pub repository: PathBuf,
    /// Pairs of revisions (OLD NEW), or ranges (A..B) whose commits that change both main code
    /// and existing tests are replayed along first parents
    #[arg(required = true)]
    pub revisions: Vec<String>,
    /// Replay only the newest N such commits of each range
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
    /// The project's folder in the repository. Each revision uses the first that it has, or else
    /// its top level
    #[arg(long, value_name = "DIR")]
    pub dir: Vec<PathBuf>,
    /// Write a tab-separated row for each broken test
    #[arg(long, value_name = "FILE")]
    pub rows: Option<PathBuf>,
    /// Print each first candidate that disagrees, and the maintainers' change
    #[arg(long)]
    pub show: bool,
    /// Also time the release binary against `mvn -o clean test`, and run Maven on its repairs
    #[arg(long, conflicts_with = "classpath")]
    pub against_maven: bool,
    /// The binary to time, in place of a fresh release build
    #[arg(long, value_name = "FILE", requires = "against_maven")]
    pub mendel: Option<PathBuf>,

    /// Jars and folders for a project without a build tool, from the current folder
    #[arg(long, value_name = "PATHS")]
    pub classpath: Option<String>,
    /// Main sources, inside the project [default: src/main/java]
    #[arg(long, value_name = "DIR", requires = "classpath")]
    pub main_src: Vec<PathBuf>,
    /// Tests, inside the project. Whatever is under a `src/test` counts as tests too
    #[arg(long, value_name = "DIR")]
    pub test_src: Vec<PathBuf>,
    /// The Java release to compile for
    #[arg(long, value_name = "N", requires = "classpath")]
    pub release: Option<u32>,
    /// The sources' character set
    #[arg(long, value_name = "NAME", requires = "classpath")]
    pub encoding: Option<String>,
    /// An argument for the JVMs that run tests
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    pub jvm_arg: Vec<String>,
}

impl Arguments {
    pub fn settings(&self, dir: &Path, base: &str) -> Result<Settings> {
        let plain = |classpath: &String| -> Result<Plain> {
            let entries = env::split_paths(classpath).filter(|entry| !entry.as_os_str().is_empty());
            Ok(Plain {
                classpath: entries.map(path::absolute).collect::<Result<_, _>>()?,
                main_src: self.main_src.clone(),
                test_src: self.test_src.clone(),
                release: self.release,
                encoding: self.encoding.clone(),
            })
        };
        Ok(Settings {
            dir: dir.to_owned(),
            base: Some(base.to_owned()),
            plain: self.classpath.as_ref().map(plain).transpose()?,
            jvm_args: self.jvm_arg.clone(),
        })
    }

    /// Whether a path inside the project is a test source or a test resource.
    pub fn is_test(&self, path: &Path) -> bool {
        let holds = |folder: &PathBuf| {
            let folder = folder.strip_prefix(".").unwrap_or(folder);
            path.starts_with(folder) || path.starts_with(folder.with_file_name("resources"))
        };
        path.ancestors().any(|folder| folder.ends_with("src/test"))
            || self.test_src.iter().any(holds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_are_found_in_every_module_and_in_the_named_folders() {
        let arguments = Arguments { test_src: vec!["./checks/java".into()], ..Default::default() };
        let is_test = |path: &str| arguments.is_test(Path::new(path));
        assert!(is_test("core/src/test/resources/a.txt"));
        assert!(is_test("checks/java/A.java") && is_test("checks/resources/a.txt"));
        assert!(!is_test("src/main/java/test/A.java") && !is_test("pom.xml"));
    }
}
