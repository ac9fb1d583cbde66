//! Finds and reads `mendel.toml`.
//! A mistake in it is an error that names the line, never a silent default.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;
use std::{fs, io};

use mendel_generate::help::{Block, Mark, Settings};
use mendel_java::assertions::{AssertionRule, ValueConstructor};
use mendel_java::source::SourceText;
use mendel_review::Suppression;
use mendel_review::result::Kind;
use serde::{Deserialize, Deserializer};

use crate::arguments::{self, Format, Scope};

pub const FILE_NAME: &str = "mendel.toml";

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    pub base: Option<String>,
    pub apply: Option<Scope>,
    pub patch: Option<PathBuf>,
    #[serde(deserialize_with = "duration")]
    pub budget: Option<Duration>,
    #[serde(deserialize_with = "duration")]
    pub test_timeout: Option<Duration>,
    #[serde(deserialize_with = "duration")]
    pub stall: Option<Duration>,
    pub port: Option<u16>,
    pub seed: Option<u64>,
    pub out: Option<PathBuf>,
    pub ignore_existing: bool,
    pub html: Option<PathBuf>,
    pub sarif: Option<PathBuf>,
    #[serde(deserialize_with = "parsed")]
    pub fail_on: Vec<Kind>,
    #[serde(deserialize_with = "parsed")]
    pub suppress: Vec<Suppression>,
    pub everything: bool,
    pub all_tests: bool,
    pub faults: bool,
    pub no_behaviour: bool,
    pub format: Option<Format>,
    #[serde(deserialize_with = "jobs")]
    pub jobs: Option<NonZeroUsize>,
    pub quiet: bool,
    pub verbose: bool,
    #[serde(deserialize_with = "strings")]
    pub jvm_arg: Vec<String>,
    #[serde(deserialize_with = "strings")]
    pub build_arg: Vec<String>,
    #[serde(deserialize_with = "strings")]
    pub classpath: Vec<String>,
    #[serde(deserialize_with = "strings")]
    pub main_src: Vec<String>,
    #[serde(deserialize_with = "strings")]
    pub test_src: Vec<String>,
    #[serde(deserialize_with = "strings")]
    pub module: Vec<String>,
    #[serde(deserialize_with = "strings")]
    pub tag: Vec<String>,
    #[serde(deserialize_with = "strings")]
    pub exclude_tag: Vec<String>,
    pub integration_tests: bool,
    pub formatter: Option<String>,
    pub z3: Option<PathBuf>,
    pub release: Option<u32>,
    pub encoding: Option<String>,
    pub assertion: Vec<AssertionRule>,
    pub constructor: Vec<ValueConstructor>,
    pub help: Vec<Block>,
    pub infeasible: Vec<Mark>,
}

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("cannot read {} ({source}); it must be a text file", path.display())]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("{}:{line}: {problem}", path.display())]
    Syntax { path: PathBuf, line: usize, problem: String },
    #[error("{}: {problem}", path.display())]
    Meaning { path: PathBuf, problem: String },
}

/// The nearest file in `folder` or above it, without leaving the git repository.
pub fn find(folder: &Path) -> Option<PathBuf> {
    for ancestor in folder.ancestors() {
        let path = ancestor.join(FILE_NAME);
        if path.symlink_metadata().is_ok() {
            return Some(path);
        }
        if ancestor.join(".git").exists() {
            break;
        }
    }
    None
}

impl Config {
    pub fn read(path: &Path) -> Result<Config, ConfigError> {
        let bytes = fs::read(path)
            .map_err(|source| ConfigError::Unreadable { path: path.to_owned(), source })?;
        // An editor that is set to the project's Latin-1 saves this file so too.
        Config::parse(SourceText::decode(&bytes, "UTF-8").text(), path)
    }

    /// `folder` is that of the file.
    pub fn help(&self, folder: &Path) -> Settings {
        Settings {
            folder: folder.into(),
            blocks: self.help.clone(),
            marks: self.infeasible.clone(),
        }
    }

    pub fn parse(text: &str, path: &Path) -> Result<Config, ConfigError> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        toml::from_str(text).map_err(|error: toml::de::Error| {
            let offset = error.span().map_or(0, |span| span.start);
            let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
            let message = error.message().trim_end();
            let problem = unknown_key(message).unwrap_or_else(|| message.to_owned());
            ConfigError::Syntax { path: path.to_owned(), line, problem }
        })
    }
}

/// Serde lists the keys that are allowed at the spot, so its message serves tables at any depth.
fn unknown_key(message: &str) -> Option<String> {
    let (key, expected) = message.strip_prefix("unknown field `")?.rsplit_once("`, expected")?;
    let likeness = |known: &&str| strsim::jaro_winkler(&key.to_lowercase(), known);
    let known = expected.split('`').skip(1).step_by(2);
    let nearest = known.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
    Some(format!("unknown key `{key}`; the nearest known key is `{nearest}`"))
}

fn duration<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Duration>, D::Error> {
    like_flag(input, arguments::duration)
}

fn jobs<'de, D: Deserializer<'de>>(input: D) -> Result<Option<NonZeroUsize>, D::Error> {
    like_flag(input, arguments::jobs)
}

/// Reads a value with the parser of its flag, so that both accept and say the same.
fn like_flag<'de, D: Deserializer<'de>, T>(
    input: D,
    parse: fn(&str) -> Result<T, String>,
) -> Result<Option<T>, D::Error> {
    let text = match toml::Value::deserialize(input)? {
        toml::Value::String(text) => text,
        other => other.to_string(),
    };
    parse(&text).map(Some).map_err(serde::de::Error::custom)
}

fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err = String>>(
    input: D,
) -> Result<Vec<T>, D::Error> {
    strings(input)?.iter().map(|text| text.parse().map_err(serde::de::Error::custom)).collect()
}

fn strings<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string or a list of strings")]
    enum Strings {
        One(String),
        Many(Vec<String>),
    }
    Ok(match Strings::deserialize(input)? {
        Strings::One(text) => vec![text],
        Strings::Many(texts) => texts,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(text: &str) -> String {
        Config::parse(text, Path::new(FILE_NAME)).unwrap_err().to_string()
    }

    #[test]
    fn a_byte_order_mark_and_crlf_are_accepted() {
        let text = "\u{feff}budget = \"2m\"\r\njvm-arg = \"-ea\"\r\nmain-src = [\"a\", \"b\"]\r\n";
        let config = Config::parse(text, Path::new(FILE_NAME)).unwrap();
        assert_eq!(config.budget, Some(Duration::from_secs(120)));
        assert_eq!(config.jvm_arg, ["-ea"]);
        assert_eq!(config.main_src, ["a", "b"]);
    }

    #[test]
    fn an_unknown_key_is_named_with_its_line_and_the_nearest_known_one() {
        assert_eq!(
            error("jobs = 2\r\n\r\ntest_timeout = \"5s\"\r\n"),
            "mendel.toml:3: unknown key `test_timeout`; the nearest known key is `test-timeout`"
        );
        assert_eq!(
            error("jobs = 2\n[[assertions]]\n"),
            "mendel.toml:2: unknown key `assertions`; the nearest known key is `assertion`"
        );
    }

    #[test]
    fn an_unknown_key_inside_a_table_is_matched_against_that_tables_keys() {
        assert_eq!(
            error("jobs = 2\n\n[[assertion]]\nmetod = \"a\"\n"),
            "mendel.toml:4: unknown key `metod`; the nearest known key is `method`"
        );
    }

    #[test]
    fn a_wrong_value_is_named_with_its_line() {
        let texts = ["budget = 20", "\nformat = \"xml\"", "jobs = 0", "jvm-arg = 1", "\n\nbase ="];
        insta::assert_snapshot!(texts.map(error).join("\n"));
    }

    #[test]
    fn the_search_goes_up_but_stays_in_the_repository() {
        let outer = tempfile::tempdir().unwrap();
        let deep = outer.path().join("project/src/main");
        fs::create_dir_all(&deep).unwrap();
        fs::write(outer.path().join(FILE_NAME), "").unwrap();
        assert_eq!(find(&deep), Some(outer.path().join(FILE_NAME)));
        fs::create_dir(outer.path().join("project/.git")).unwrap();
        assert_eq!(find(&deep), None);
    }

    #[test]
    fn the_manuals_examples_are_valid() {
        let example = |manual: &str| {
            let text = manual.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
            Config::parse(text, Path::new(FILE_NAME)).unwrap()
        };
        assert!(example(include_str!("../../../docs/configuration.md")).budget.is_some());
        let help = example(include_str!("../../../docs/help.md"));
        assert_eq!((help.help.len(), help.infeasible.len()), (1, 1));
    }
}
