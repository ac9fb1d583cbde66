//! The flags that belong to one command. The comments here are the text of `--help`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use mendel_project::{Range, Shard};
use mendel_repair::Pointer;
use mendel_review::result::Kind;

use crate::arguments::{Scope, duration};

#[derive(Args, Debug, Default)]
pub struct RepairFlags {
    /// Only these tests: Class, pkg.Class or Class#method; `*` matches any text
    #[arg(value_name = "TEST")]
    pub tests: Vec<String>,
    /// The git revision or folder that holds the code before the change [default: picked from git]
    #[arg(long, value_name = "REV|DIR")]
    pub base: Option<String>,
    #[command(flatten)]
    pub delivery: DeliveryFlags,
    /// In an expectation that holds this literal, change no other (repeatable)
    #[arg(long, value_name = "FILE:LINE[:COLUMN]")]
    pub literal: Vec<Pointer>,
    /// How long to search for one test's repair, such as 20s or 2m [default: 1m]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    pub budget: Option<Duration>,
    /// How long one test may run before it is stopped [default: 20s]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    pub test_timeout: Option<Duration>,
    /// Run even the test classes that the change cannot reach
    #[arg(long, alias = "everything")]
    pub all_tests: bool,
    /// Show whether each repaired test still catches the small faults that it caught
    #[arg(long)]
    pub faults: bool,
    /// Do not compare the behaviour of the code behind each changed expectation
    #[arg(long)]
    pub no_behaviour: bool,
    /// Do only this part of the work, for `mendel merge`
    #[arg(long, value_name = "K/N|auto", conflicts_with_all = ["apply", "patch"])]
    pub shard: Option<Shard>,
}

#[derive(Args, Debug, Default)]
pub struct DeliveryFlags {
    /// Write the repairs that need no choice; `calls` leaves every expectation alone
    #[arg(long, value_name = "all|calls", hide_possible_values = true)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "all")]
    pub apply: Option<Scope>,
    /// Save the repairs in a file for `git apply`
    #[arg(long, value_name = "FILE")]
    pub patch: Option<PathBuf>,
    /// With --apply or --patch, take this test's repair even if it needs a choice (repeatable)
    #[arg(long, value_name = "TEST")]
    pub accept: Vec<String>,
}

#[derive(Args, Debug, Default)]
pub struct ReviewOutputFlags {
    /// Also write the review as one page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Also write the findings as SARIF
    #[arg(long, value_name = "FILE")]
    pub sarif: Option<PathBuf>,
    /// Exit with 1 on findings of these kinds: weakened-test, new-exception, equals-hashcode,
    /// differing-input, untested-change, constant-result, null-untested
    #[arg(long, value_name = "KIND,...", value_delimiter = ',')]
    pub fail_on: Vec<Kind>,
    /// Write the tests that --generate offers under this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

#[derive(Args, Debug, Default)]
pub struct MergeFlags {
    /// The JSON report of each shard
    #[arg(value_name = "FILE", required = true)]
    pub reports: Vec<PathBuf>,
    #[command(flatten, next_help_heading = "For `repair`")]
    pub delivery: DeliveryFlags,
    #[command(flatten, next_help_heading = "For `review`")]
    pub output: ReviewOutputFlags,
}

#[derive(Args, Debug, Default)]
pub struct ReviewFlags {
    /// The two sides, as git names them; without HEAD, the working tree [default: picked from git]
    #[arg(value_name = "BASE[..HEAD]")]
    pub range: Option<Range>,
    #[command(flatten)]
    pub output: ReviewOutputFlags,
    /// Compare all tests, even those that run no changed code
    #[arg(long, alias = "all-tests")]
    pub everything: bool,
    /// Only ask whether the edited tests are weaker, which is quick
    #[arg(long, conflicts_with_all = ["everything", "generate"])]
    pub only_test_edits: bool,
    /// Search for inputs on which the two sides differ, and offer the missing tests
    #[arg(long)]
    pub generate: bool,
    /// How long to search in one changed class, such as 20s or 2m [default: 15s]
    #[arg(long, value_name = "DURATION", value_parser = duration, requires = "generate")]
    pub budget: Option<Duration>,
    /// The seed of the search [default: 1]
    #[arg(long, value_name = "N", requires = "generate")]
    pub seed: Option<u64>,
    /// How long one test may run before it is stopped [default: 1m]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    pub test_timeout: Option<Duration>,
    /// Do only this part of the work, for `mendel merge`
    #[arg(long, value_name = "K/N|auto")]
    pub shard: Option<Shard>,
}

#[derive(Args, Debug, Default)]
pub struct SearchFlags {
    /// The seed of the search [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Write the tests under this folder [default: the module's test sources]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Write tests also for what the existing tests cover
    #[arg(long)]
    pub ignore_existing: bool,
}

#[derive(Args, Debug, Default)]
pub struct GenerateFlags {
    /// Class, pkg.Class, or a package with those under it [default: all main code]
    #[arg(value_name = "CLASS|PACKAGE")]
    pub targets: Vec<String>,
    /// How long to search in one class, such as 20s or 2m [default: 10s]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    pub budget: Option<Duration>,
    #[command(flatten)]
    pub search: SearchFlags,
    /// Do only this part of the work, for `mendel merge`
    #[arg(long, value_name = "K/N|auto")]
    pub shard: Option<Shard>,
}

#[derive(Args, Debug, Default)]
pub struct ExplainFlags {
    /// Class, pkg.Class, or a package with those under it
    #[arg(value_name = "CLASS", required = true)]
    pub targets: Vec<String>,
    /// How long to search in one class, such as 20s or 2m [default: 10s]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    pub budget: Option<Duration>,
    /// The seed of the search [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Write the tests that the search found under this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Also write the source with its coverage and obstacles as one page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Leave the existing tests out, and explain what the search alone misses
    #[arg(long)]
    pub ignore_existing: bool,
    /// Do not search, and explain all that the existing tests miss
    #[arg(long, conflicts_with_all = ["ignore_existing", "out", "budget", "seed"])]
    pub only_existing: bool,
}

#[derive(Args, Debug, Default)]
pub struct AssistFlags {
    /// Class or pkg.Class
    #[arg(value_name = "CLASS")]
    pub class: String,
    /// The page's port on 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// How long the search goes on without a gain before it pauses [default: 5s]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    pub stall: Option<Duration>,
    #[command(flatten)]
    pub search: SearchFlags,
}
