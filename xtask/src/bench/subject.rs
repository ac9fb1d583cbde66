//! The revision of a project that a benchmark works on.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::layout::Layout;

#[derive(Debug, clap::Args)]
pub struct Subject {
    /// A git repository, which is only read
    pub repository: PathBuf,
    #[arg(default_value = "HEAD")]
    pub revision: String,
    /// The project's folder in the repository
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub dir: PathBuf,
    /// Keep the copies, the cache and the reports in this folder
    #[arg(long, value_name = "DIR")]
    pub scratch: Option<PathBuf>,
    #[command(flatten)]
    pub layout: Layout,
}

impl Subject {
    /// Maven builds only the module in `--dir`, so Mendel is held to it too.
    pub fn module_flag(&self) -> Option<String> {
        (self.dir != Path::new(".")).then(|| format!("--module={}", self.dir.display()))
    }

    /// `temporary` serves unless a folder was named.
    pub fn folder(&self, temporary: &tempfile::TempDir) -> Result<PathBuf> {
        Ok(std::path::absolute(self.scratch.as_deref().unwrap_or(temporary.path()))?)
    }
}
