//! The literal benchmark's command line.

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
    /// How many literals to draw from all
    #[arg(long, value_name = "N", default_value_t = 400)]
    pub sample: usize,
    /// Draw on until this many are not a direct argument of their assertion
    #[arg(long, value_name = "N", default_value_t = 150)]
    pub indirect: usize,
    /// Decides the sample and the spoiled values
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Of the sample, try only the literals whose FILE:LINE ends so
    #[arg(long, value_name = "PLACE")]
    pub only: Vec<String>,
    /// Write a tab-separated row for each literal
    #[arg(long, value_name = "FILE")]
    pub rows: Option<PathBuf>,
    /// Keep the copy and the cache in this folder, so that the next run starts sooner
    #[arg(long, value_name = "DIR")]
    pub scratch: Option<PathBuf>,
    /// Log what the search does, with times
    #[arg(long)]
    pub verbose: bool,
    #[command(flatten)]
    pub layout: Layout,
}
