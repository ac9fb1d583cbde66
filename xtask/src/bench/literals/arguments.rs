//! The literal benchmark's command line.

use std::path::PathBuf;

use crate::bench::subject::Subject;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pub subject: Subject,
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
    /// Log what the search does, with times
    #[arg(long)]
    pub verbose: bool,
}
