//! The replay benchmark's command line.

use std::path::PathBuf;

use crate::bench::layout::Layout;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A git repository, which is only read
    pub repository: PathBuf,
    #[arg(default_value = "HEAD")]
    pub revision: String,
    /// The project's folder in the repository
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub dir: PathBuf,
    /// Run only the test classes whose names contain this
    #[arg(long, value_name = "TEXT")]
    pub only: Vec<String>,
    /// Also probe the classes of dependencies whose names start with this
    #[arg(long, value_name = "PREFIX")]
    pub library: Vec<String>,
    /// Leave out the plain run, and with it the ratio of times
    #[arg(long)]
    pub no_plain: bool,
    /// How many kinds of mismatch and causes of loss to list
    #[arg(long, value_name = "N", default_value_t = 15)]
    pub top: usize,
    /// Keep the copy and the cache in this folder, so that the next run starts sooner
    #[arg(long, value_name = "DIR")]
    pub scratch: Option<PathBuf>,
    #[command(flatten)]
    pub layout: Layout,
}
