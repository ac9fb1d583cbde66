//! The intent benchmark's command line.

use std::path::PathBuf;

use crate::bench::layout::Layout;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A git repository, which is only read
    pub repository: PathBuf,
    /// Releases, oldest first. Each is compared with the next
    #[arg(required = true, num_args = 2..)]
    pub revisions: Vec<String>,
    /// The project's folder in the repository
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub dir: PathBuf,
    /// Run only the test classes whose names contain this
    #[arg(long, value_name = "TEXT")]
    pub only: Vec<String>,
    /// Also match with each signal switched off, and with path conditions alone
    #[arg(long)]
    pub ablate: bool,
    /// List the tests that are not matched uniquely, each with its rival
    #[arg(long)]
    pub show: bool,
    #[command(flatten)]
    pub layout: Layout,
}
