//! What a shard's JSON report carries for `mendel merge`, and the checks that shards belong together.

use std::path::{Path, PathBuf};
use std::{fs, io};

use mendel_generate::result::Generated;
use mendel_project::{Cancel, Project, Shard};
use mendel_repair::result::Repairs;
use mendel_review::result::Review;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::console;
use crate::exit::{Error, Exit};
use crate::options::Options;

const FIELD: &str = "shard";

#[derive(Serialize, Deserialize)]
pub struct Part {
    #[serde(flatten)]
    pub shard: Shard,
    pub origin: Origin,
    pub result: Found,
}

/// What all shards of one run have in common.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    version: String,
    /// Names the Java sources of the new side.
    sources: String,
    pub base: String,
    /// The same for the base, whose name may stand for another commit on each machine.
    old_sources: Option<String>,
    pub head: Option<String>,
    /// The tests or classes that the user named, and the options that choose among them.
    subjects: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Found {
    Repair(Repairs),
    Review(Review),
    Generate(Vec<Generated>),
}

#[derive(Debug, thiserror::Error)]
pub enum ShardError {
    #[error("cannot read {} ({source})", path.display())]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("{} is not the whole report of a shard of this version of Mendel; run that shard again", path.display())]
    NoShard { path: PathBuf },
    #[error("{} does not belong with {}: the {what} differs", path.display(), first.display())]
    Mismatched { path: PathBuf, first: PathBuf, what: &'static str },
    #[error("shard {shard} is given twice, the second time as {}", path.display())]
    Twice { shard: Shard, path: PathBuf },
    #[error("no report is given for shard {numbers} of {count}")]
    Missing { numbers: String, count: u32 },
}

impl Origin {
    pub fn of(
        project: &Project,
        options: &Options,
        base: Option<&str>,
        subjects: &[String],
    ) -> Result<Self, Error> {
        let cancel = Cancel::default();
        Ok(Self {
            version: env!("CARGO_PKG_VERSION").into(),
            sources: project.fingerprint(&cancel)?.hex(),
            base: base.unwrap_or_default().into(),
            old_sources: base
                .map(|_| project.old_fingerprint(&cancel))
                .transpose()?
                .map(|it| it.hex()),
            head: options.settings.head.clone(),
            subjects: [subjects, &[format!("{:?}", options.settings.choice)]].concat(),
        })
    }
}

impl Part {
    /// Prints the shard's own `report` with this part in it. It is for `merge` to judge the result,
    /// since a scheduler would take exit code 1 for a failed job.
    pub fn print(&self, report: &str) -> Result<Exit, Error> {
        let with_part = || {
            let mut document: Map<String, Value> = serde_json::from_str(report)?;
            document.insert(FIELD.into(), serde_json::to_value(self)?);
            serde_json::to_string(&document)
        };
        console::print(&(with_part().map_err(|error| Error::Output(error.into()))? + "\n"))?;
        Ok(Exit::Done)
    }

    fn read(path: &Path) -> Result<Self, ShardError> {
        let bytes = fs::read(path)
            .map_err(|source| ShardError::Unreadable { path: path.into(), source })?;
        let document = serde_json::from_slice::<Map<String, Value>>(&bytes).ok();
        let part =
            document.and_then(|mut it| serde_json::from_value::<Self>(it.remove(FIELD)?).ok());
        let is_sound = |it: &Self| {
            it.origin.version == env!("CARGO_PKG_VERSION")
                && (1..=it.shard.count).contains(&it.shard.number)
        };
        part.filter(is_sound).ok_or(ShardError::NoShard { path: path.into() })
    }

    fn difference(&self, other: &Self) -> Option<&'static str> {
        let (own, others) = (&self.origin, &other.origin);
        let kind = |part: &Self| std::mem::discriminant(&part.result);
        let checks = [
            ("command", kind(self) != kind(other)),
            ("number of shards", self.shard.count != other.shard.count),
            ("source code", own.sources != others.sources),
            ("base", own.old_sources != others.old_sources),
            ("choice of tests or classes", own.subjects != others.subjects),
        ];
        checks.into_iter().find(|(_, differs)| *differs).map(|(what, _)| what)
    }
}

/// All the parts of one run, in their order.
pub fn read_all(paths: &[PathBuf]) -> Result<Vec<Part>, ShardError> {
    const MOST_NAMED: usize = 20;
    let mut parts: Vec<Part> = Vec::new();
    for path in paths {
        let (part, path) = (Part::read(path)?, path.clone());
        if let Some(what) = parts.first().and_then(|first| first.difference(&part)) {
            return Err(ShardError::Mismatched { path, first: paths[0].clone(), what });
        }
        if parts.iter().any(|other| other.shard == part.shard) {
            return Err(ShardError::Twice { shard: part.shard, path });
        }
        parts.push(part);
    }
    let count = parts.first().map_or(1, |part| part.shard.count);
    let missing = (1..=count).filter(|&number| parts.iter().all(|it| it.shard.number != number));
    let numbers = Vec::from_iter(missing.take(MOST_NAMED).map(|it| it.to_string())).join(", ");
    parts.sort_by_key(|part| part.shard.number);
    if numbers.is_empty() { Ok(parts) } else { Err(ShardError::Missing { numbers, count }) }
}
