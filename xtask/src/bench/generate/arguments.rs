//! The generator benchmark's command line.

use std::ffi::OsString;
use std::path::PathBuf;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// `JAR=CLASS`, or a jar alone to draw classes from
    #[arg(required = true)]
    pub subjects: Vec<String>,
    /// How many classes to draw from each such jar: public, top-level, with 20 branches or more
    #[arg(long, value_name = "N", default_value_t = 5)]
    pub draw: usize,
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub draw_seed: u64,
    /// JUnit 4.13, and what the jars depend on
    #[arg(long, value_name = "PATHS")]
    pub classpath: OsString,
    /// `org.jacoco.agent`, with the classifier `runtime`
    #[arg(long, value_name = "JAR")]
    pub jacoco_agent: PathBuf,
    /// `org.jacoco.cli`, with the classifier `nodeps`
    #[arg(long, value_name = "JAR")]
    pub jacoco_cli: PathBuf,
    /// `pitest-command-line` with its dependencies. Mutants run without the guard
    #[arg(long, value_name = "PATHS")]
    pub pit: Option<OsString>,
    /// The seconds of search for each class
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    pub budget: u64,
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = "1,2,3")]
    pub seeds: Vec<u64>,
    /// How often to run each suite again: in a new JVM, shuffled, in another time zone
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub reruns: usize,
    #[arg(long, value_name = "N", default_value_t = 2)]
    pub jobs: usize,
    /// Keep the written tests in this folder
    #[arg(long, value_name = "DIR")]
    pub keep: Option<PathBuf>,
    /// Judge the tests that an earlier run has kept, and generate none
    #[arg(long, requires = "keep")]
    pub judge_only: bool,
    /// Log each step, and list the lines of the uncovered branches
    #[arg(long)]
    pub verbose: bool,
}
