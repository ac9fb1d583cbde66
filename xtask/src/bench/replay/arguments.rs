//! The replay benchmark's command line.

use crate::bench::subject::Subject;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pub subject: Subject,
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
}
