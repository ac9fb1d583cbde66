//! The help in `mendel.toml`. Projects keep these files for years, so keys are only ever added.

use std::fmt::Write;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};

use super::pattern::Pattern;

/// More would keep one test running for seconds.
pub(crate) const LARGEST_LOOP_BOUND: u32 = 100_000_000;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Where the blocks' paths count from.
    pub folder: PathBuf,
    pub blocks: Vec<Block>,
    pub marks: Vec<Mark>,
}

/// `[[help]]`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Block {
    pub class: Option<Pattern>,
    #[serde(deserialize_with = "one_or_many")]
    pub files: Vec<PathBuf>,
    pub file_factory: bool,
    #[serde(deserialize_with = "one_or_many")]
    pub probe: Vec<Pattern>,
    #[serde(deserialize_with = "loop_bound")]
    pub loop_bound: Option<u32>,
    #[serde(deserialize_with = "one_or_many")]
    pub forbid: Vec<Pattern>,
    #[serde(deserialize_with = "one_or_many", alias = "favor")]
    pub favour: Vec<Pattern>,
    #[serde(deserialize_with = "one_or_many")]
    pub factories: Vec<Pattern>,
}

/// `[[infeasible]]`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mark {
    pub method: Pattern,
    pub line: NonZeroU32,
    pub code: Option<String>,
    pub branch: Option<NonZeroUsize>,
    pub reason: Option<String>,
}

impl Settings {
    pub(crate) fn blocks_for(&self, class: &str) -> impl Iterator<Item = &Block> + Clone {
        let applies = move |it: &&Block| it.class.as_ref().is_none_or(|it| it.names_class(class));
        self.blocks.iter().filter(applies)
    }
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

impl Block {
    /// A block that lets the tests of a class read one file.
    pub fn toml_for_file(class: &str, path: &str) -> String {
        Self::toml_for(class, &format!("files = [{}]", quoted(path)))
    }

    pub(crate) fn toml_for(class: &str, setting: &str) -> String {
        format!("[[help]]\nclass = {}\n{setting}\n", quoted(class))
    }
}

impl Mark {
    pub fn toml(&self) -> String {
        let mut text = String::from("[[infeasible]]\n");
        let keys = [
            ("method", Some(quoted(&self.method.to_string()))),
            ("line", Some(self.line.to_string())),
            ("code", self.code.as_deref().map(quoted)),
            ("branch", self.branch.map(|it| it.to_string())),
            ("reason", self.reason.as_deref().map(quoted)),
        ];
        for (key, value) in keys.iter().filter_map(|(key, value)| Some((key, value.as_ref()?))) {
            let _ = writeln!(text, "{key} = {value}");
        }
        text
    }
}

fn one_or_many<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    input: D,
) -> Result<Vec<T>, D::Error> {
    let items = match toml::Value::deserialize(input)? {
        toml::Value::Array(items) => items,
        one => vec![one],
    };
    let item = |it: toml::Value| T::deserialize(it).map_err(|it| Error::custom(it.message()));
    items.into_iter().map(item).collect()
}

fn loop_bound<'de, D: Deserializer<'de>>(input: D) -> Result<Option<u32>, D::Error> {
    let bound = toml::Value::deserialize(input)?;
    let turns = bound.as_integer().and_then(|it| u32::try_from(it).ok());
    turns.filter(|it| (1..=LARGEST_LOOP_BOUND).contains(it)).map(Some).ok_or_else(|| {
        Error::custom(format!(
            "{bound} is no loop bound; give a plain number from 1 to {LARGEST_LOOP_BOUND}"
        ))
    })
}
