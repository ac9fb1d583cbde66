//! The benchmark's command line.
//! All that it knows about a project comes from here.

use std::path::{Path, PathBuf};

use crate::bench::layout::Layout;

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
    /// Repair only the tests that match, as `mendel repair TEST` does
    #[arg(long, value_name = "TEST")]
    pub only: Vec<String>,
    /// Write a tab-separated row for each broken test
    #[arg(long, value_name = "FILE")]
    pub rows: Option<PathBuf>,
    /// Print each first candidate that disagrees, and the maintainers' change
    #[arg(long)]
    pub show: bool,
    /// Log each compile, run and candidate to standard error
    #[arg(long)]
    pub verbose: bool,
    /// Also time the release binary against `mvn -o clean test`, and run Maven on its repairs
    #[arg(long, conflicts_with = "classpath")]
    pub against_maven: bool,
    /// The binary to time, in place of a fresh release build
    #[arg(long, value_name = "FILE", requires = "against_maven")]
    pub mendel: Option<PathBuf>,

    #[command(flatten)]
    pub layout: Layout,
}

impl Arguments {
    /// Whether a path inside the project is a test source or a test resource.
    pub fn is_test(&self, path: &Path) -> bool {
        let holds = |folder: &PathBuf| {
            let folder = folder.strip_prefix(".").unwrap_or(folder);
            path.starts_with(folder) || path.starts_with(folder.with_file_name("resources"))
        };
        path.ancestors().any(|folder| folder.ends_with("src/test"))
            || self.layout.test_src.iter().any(holds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_are_found_in_every_module_and_in_the_named_folders() {
        let layout = Layout { test_src: vec!["./checks/java".into()], ..Default::default() };
        let arguments = Arguments { layout, ..Default::default() };
        let is_test = |path: &str| arguments.is_test(Path::new(path));
        assert!(is_test("core/src/test/resources/a.txt"));
        assert!(is_test("checks/java/A.java") && is_test("checks/resources/a.txt"));
        assert!(!is_test("src/main/java/test/A.java") && !is_test("pom.xml"));
    }
}
