//! The command line as it was typed. The comments here are the text of `--help`.
//! Defaults are filled in later, so that `mendel.toml` can stand in for a missing flag.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};
use serde::Deserialize;

use crate::flags::{
    AssistFlags, ExplainFlags, GenerateFlags, MergeFlags, RepairFlags, ReviewFlags,
};

const GENERAL: &str = "General options";
const TESTS: &str = "Which tests";
const PLAIN: &str = "Without a build tool";
const EXIT_CODES: &str = "Exit codes: 0 nothing left to do, 1 something for you to act on, \
    2 wrong usage or config, 3 the project cannot be built or run, 4 a fault in Mendel.";

/// Keeps a Java project's JUnit tests in step with its code
#[derive(Debug, Parser)]
#[command(name = "mendel", version, after_help = EXIT_CODES, max_term_width = 100)]
pub struct Arguments {
    #[command(flatten)]
    pub common: Common,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Find the tests that a change broke, and repair those that are out of date
    #[command(after_help = EXIT_CODES)]
    Repair {
        #[command(flatten)]
        flags: RepairFlags,
        #[command(flatten)]
        common: Common,
    },
    /// Show what a change does differently, as its tests see it
    #[command(after_help = EXIT_CODES)]
    Review {
        #[command(flatten)]
        flags: ReviewFlags,
        #[command(flatten)]
        common: Common,
    },
    /// Write the tests that classes lack
    #[command(after_help = EXIT_CODES)]
    Generate {
        #[command(flatten)]
        flags: GenerateFlags,
        #[command(flatten)]
        common: Common,
    },
    /// Say why branches stay uncovered, and what help would reach them
    #[command(after_help = EXIT_CODES)]
    Explain {
        #[command(flatten)]
        flags: ExplainFlags,
        #[command(flatten)]
        common: Common,
    },
    /// Search until coverage stalls, and take your help on a local page
    #[command(after_help = EXIT_CODES)]
    Assist {
        #[command(flatten)]
        flags: AssistFlags,
        #[command(flatten)]
        common: Common,
    },
    /// Join the reports of shards into that of one run
    #[command(after_help = EXIT_CODES)]
    Merge {
        #[command(flatten)]
        flags: MergeFlags,
        #[command(flatten)]
        common: Common,
    },
    /// Show what Mendel finds here, and what would keep a repair from running
    Doctor {
        /// The base to check, as for `repair`
        #[arg(long, value_name = "REV|DIR")]
        base: Option<String>,
        /// First download a pinned build of the Z3 solver into the cache
        #[arg(long)]
        install: bool,
        /// Also run the tests with the build tool and with Mendel, and compare
        #[arg(long)]
        tests: bool,
        #[command(flatten)]
        common: Common,
    },
    /// Show where the cache is, and how large
    Cache {
        /// First remove all but an installed Z3
        #[arg(long)]
        clean: bool,
    },
    /// Print a script that completes Mendel's commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}

/// Accepted both before and after the command.
#[derive(Args, Debug, Default)]
pub struct Common {
    /// Run as if started in DIR; other paths are then relative to it
    #[arg(short = 'C', value_name = "DIR", help_heading = GENERAL)]
    pub folders: Vec<PathBuf>,
    /// The form of the report [default: text]
    #[arg(long, help_heading = GENERAL)]
    pub format: Option<Format>,
    /// How many JVMs may work at once [default: the number of processors]
    #[arg(long, short, value_name = "N", value_parser = jobs, help_heading = GENERAL)]
    pub jobs: Option<NonZeroUsize>,
    /// Show no progress
    #[arg(long, short, conflicts_with = "verbose", help_heading = GENERAL)]
    pub quiet: bool,
    /// Log each step to standard error, and cut nothing from the text report
    #[arg(long, short, help_heading = GENERAL)]
    pub verbose: bool,
    /// An argument for the JVMs that run tests (repeatable)
    #[arg(long, value_name = "ARG", allow_hyphen_values = true, help_heading = GENERAL)]
    pub jvm_arg: Vec<String>,
    /// An argument for Maven or Gradle, such as -Pslow (repeatable)
    #[arg(long, value_name = "ARG", allow_hyphen_values = true, help_heading = GENERAL)]
    pub build_arg: Vec<String>,
    /// Only this module, by its name or folder (repeatable)
    #[arg(long, value_name = "NAME", help_heading = TESTS)]
    pub module: Vec<String>,
    /// Only tests with this tag, category or group (repeatable) [default: the build's choice]
    #[arg(long, value_name = "TAG", help_heading = TESTS)]
    pub tag: Vec<String>,
    /// No tests with this tag, category or group (repeatable)
    #[arg(long, value_name = "TAG", help_heading = TESTS)]
    pub exclude_tag: Vec<String>,
    /// Also run the tests that Maven leaves to Failsafe
    #[arg(long, help_heading = TESTS)]
    pub integration_tests: bool,
    /// Format each edited or new test with this command; `{files}` stands for them
    #[arg(long, value_name = "COMMAND", help_heading = GENERAL)]
    pub formatter: Option<String>,
    /// The Z3 solver's program [default: the one in the cache, or on the PATH]
    #[arg(long, value_name = "FILE", help_heading = GENERAL)]
    pub z3: Option<PathBuf>,
    /// The libraries of the code and its tests, as for `java -cp`; no build tool runs
    #[arg(long, value_name = "PATHS", help_heading = PLAIN)]
    pub classpath: Vec<OsString>,
    /// A folder of main sources (repeatable) [default: src/main/java]
    #[arg(long, value_name = "DIR", help_heading = PLAIN)]
    pub main_src: Vec<PathBuf>,
    /// A folder of test sources (repeatable) [default: src/test/java]
    #[arg(long, value_name = "DIR", help_heading = PLAIN)]
    pub test_src: Vec<PathBuf>,
    /// The Java release to compile for [default: the JDK's own]
    #[arg(long, value_name = "N", help_heading = PLAIN)]
    pub release: Option<u32>,
    /// The character set of the sources [default: UTF-8]
    #[arg(long, value_name = "NAME", help_heading = PLAIN)]
    pub encoding: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    #[default]
    Text,
    Json,
    Markdown,
    /// Only for `review` and `explain`
    Sarif,
}

/// Which groups of repairs are taken without asking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    All,
    Calls,
}

impl Common {
    /// Joins the options after the command to those before it: lists add up, and otherwise the
    /// later one wins. Clap's own global options would drop the earlier half of a list.
    pub fn after(self, before: Common) -> Common {
        Common {
            folders: [before.folders, self.folders].concat(),
            format: self.format.or(before.format),
            jobs: self.jobs.or(before.jobs),
            quiet: self.quiet || (before.quiet && !self.verbose),
            verbose: self.verbose || (before.verbose && !self.quiet),
            jvm_arg: [before.jvm_arg, self.jvm_arg].concat(),
            build_arg: [before.build_arg, self.build_arg].concat(),
            module: [before.module, self.module].concat(),
            tag: [before.tag, self.tag].concat(),
            exclude_tag: [before.exclude_tag, self.exclude_tag].concat(),
            integration_tests: self.integration_tests || before.integration_tests,
            formatter: self.formatter.or(before.formatter),
            z3: self.z3.or(before.z3),
            classpath: [before.classpath, self.classpath].concat(),
            main_src: [before.main_src, self.main_src].concat(),
            test_src: [before.test_src, self.test_src].concat(),
            release: self.release.or(before.release),
            encoding: self.encoding.or(before.encoding),
        }
    }
}

pub fn duration(text: &str) -> Result<Duration, String> {
    // Adding a far larger duration to the present time would overflow.
    const LONGEST: Duration = Duration::from_secs(365 * 24 * 60 * 60);
    match humantime::parse_duration(text) {
        Ok(duration) if !duration.is_zero() => Ok(duration.min(LONGEST)),
        _ => Err(format!("`{text}` is not a duration above zero; write one such as 20s or 2m")),
    }
}

pub fn jobs(text: &str) -> Result<NonZeroUsize, String> {
    text.parse().map_err(|_| format!("`{text}` is not a number of jobs; give one from 1 up"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn repair(line: &str) -> (Common, RepairFlags) {
        let Arguments { common: before, command } =
            Arguments::try_parse_from(line.split(' ')).unwrap();
        let Command::Repair { flags, common } = command else { panic!("not a repair") };
        (common.after(before), flags)
    }

    #[test]
    fn general_options_add_up_around_the_command() {
        let (common, _) = repair(
            "mendel -C a --jvm-arg -ea --format json -q repair -C b --jvm-arg --add-opens=x -v",
        );
        assert_eq!(common.folders, [PathBuf::from("a"), PathBuf::from("b")]);
        assert_eq!(common.jvm_arg, ["-ea", "--add-opens=x"]);
        assert_eq!(
            (common.format, common.quiet, common.verbose),
            (Some(Format::Json), false, true)
        );
    }

    #[test]
    fn apply_does_not_swallow_the_test_after_it() {
        let (_, flags) = repair("mendel repair --apply CartTest");
        assert_eq!(
            (flags.delivery.apply, flags.tests),
            (Some(Scope::All), vec!["CartTest".to_owned()])
        );
        assert_eq!(repair("mendel repair --apply=calls").1.delivery.apply, Some(Scope::Calls));
    }

    #[test]
    fn a_duration_needs_a_unit_and_a_length() {
        assert_eq!(duration("1m 30s"), Ok(Duration::from_secs(90)));
        assert!(duration("20").is_err() && duration("0s").is_err());
    }

    #[test]
    fn the_manual_names_every_flag() {
        use clap::CommandFactory;
        let manual = include_str!("../../../docs/cli.md");
        for command in Arguments::command().get_subcommands() {
            for flag in command.get_arguments().filter_map(clap::Arg::get_long) {
                assert!(manual.contains(&format!("`--{flag}")), "docs/cli.md lacks --{flag}");
            }
        }
    }
}
