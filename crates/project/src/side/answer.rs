//! Keeps a build tool's answers in the cache: the description, and the files that the build generated.
//! They are stored as if made on the new side, and moved to the old side when it asks.

use std::path::{Path, PathBuf};
use std::{fs, io};

use regex::bytes::{Captures, Regex};
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

use super::job::Job;
use super::mirror;
use super::place::{Place, Side};
use crate::error::{At, ProjectError, Result};
use crate::key::Key;
use crate::revision::snapshot::{Entry, Snapshot};

const OUTLINES: &str = "build-outlines";
const ANSWERS: &str = "build-answers";
const DESCRIPTION: &str = "description.json";
const STAMPS: &str = "stamps";
const GENERATED: &str = "generated";
const TOOL_STATE: [&str; 3] = [".git", ".gradle", ".kotlin"];
/// Where Maven and Gradle have javac put what annotation processors write.
const PROCESSOR_OUTPUTS: [&str; 2] =
    ["generated-sources/annotations", "generated/sources/annotationProcessor"];

/// What a build tool has said of the copy in `root`. Paths that are returned are relative to it.
pub trait Described: DeserializeOwned {
    /// Adds the files, beyond the build's own, that the tool may have read.
    fn extend_key(&self, key: &mut Key, files: &Snapshot, root: &Path);

    /// The files that it chose, by their absolute paths.
    fn jars(&self) -> Vec<&PathBuf>;

    /// The folders for classes.
    fn outputs(&self, root: &Path) -> Vec<PathBuf>;

    /// Whether the tool has run javac itself.
    fn has_compiled(&self) -> bool;

    /// The resources that Mendel can put in place without the tool.
    fn copies(&self, _files: &Snapshot, _root: &Path) -> Snapshot {
        Snapshot::new()
    }

    /// Adds the files that are known to matter only from what was generated.
    fn stamp_inputs(&self, _key: &mut Key, _files: &Snapshot, _root: &Path, _made: &Snapshot) {}
}

pub struct Answer<D> {
    pub description: D,
    /// What the tool wrote, other than plain copies of resources; relative to the root.
    pub generated: Snapshot,
}

/// The answers for one revision's files.
pub struct Answers<'a> {
    pub job: &'a Job<'a>,
    pub build_key: Key,
}

impl Answers<'_> {
    /// The stored answer, if its inputs are the same and the jars that it names are unchanged.
    pub fn find<D: Described>(&self) -> Option<Answer<D>> {
        let cache = self.job.cache;
        let outline: D = self.description_in(&cache.existing(OUTLINES, &self.build_key)?).ok()?;
        let entry = cache.existing(ANSWERS, &self.key(&outline))?;
        let answer = self.load(&entry).ok()?;
        (fs::read_to_string(entry.join(STAMPS)).ok()?
            == self.stamps(&answer.description, &answer.generated))
        .then_some(answer)
    }

    /// Stores what the tool has just reported, with what it left in the copy.
    pub fn store<D: Described>(&self, json: &[u8]) -> Result<Answer<D>> {
        let Job { cache, place, side, .. } = *self.job;
        let description: D = serde_json::from_slice(json).map_err(io::Error::from)?;
        let outward = Mover::new(place, side, Side::New);
        let json = outward.moved(json).unwrap_or_else(|| json.to_vec());
        let key = self.key(&description);
        cache.discard(OUTLINES, &self.build_key)?;
        cache.discard(ANSWERS, &key)?;
        cache
            .folder(OUTLINES, &self.build_key, |draft| fs::write(draft.join(DESCRIPTION), &json))?;
        let entry = cache.folder(ANSWERS, &key, |draft| {
            fs::write(draft.join(DESCRIPTION), &json)?;
            let generated = self.generated(&description)?;
            fs::write(draft.join(STAMPS), self.stamps(&description, &generated))?;
            fs::create_dir(draft.join(GENERATED))?;
            for (path, entry) in generated {
                mirror::write(&draft.join(GENERATED).join(path), &outward.moved_entry(entry))?;
            }
            Ok::<_, ProjectError>(())
        })?;
        self.load(&entry)
    }

    fn key(&self, description: &impl Described) -> Key {
        let mut key = self.build_key.clone();
        description.extend_key(&mut key, self.job.files, self.job.root);
        key
    }

    /// What is known to matter only once the tool has run.
    fn stamps(&self, description: &impl Described, generated: &Snapshot) -> String {
        let (mut key, root) = (Key::new(), self.job.root);
        description.stamp_inputs(&mut key, self.job.files, root, generated);
        for file in description.jars().into_iter().filter(|file| !file.starts_with(root)) {
            key.stamp(file);
        }
        key.hex()
    }

    fn inward(&self) -> Mover {
        Mover::new(self.job.place, Side::New, self.job.side)
    }

    fn description_in<D: Described>(&self, entry: &Path) -> io::Result<D> {
        let json = fs::read(entry.join(DESCRIPTION))?;
        Ok(serde_json::from_slice(&self.inward().moved(&json).unwrap_or(json))?)
    }

    fn load<D: Described>(&self, entry: &Path) -> Result<Answer<D>> {
        let inward = self.inward();
        let stored = read_tree(&entry.join(GENERATED), self.job.root, |_| true)?;
        let generated =
            stored.into_iter().map(|(path, entry)| (path, inward.moved_entry(entry))).collect();
        Ok(Answer { description: self.description_in(entry).at(entry)?, generated })
    }

    /// A plugin's edits of the revision's own files are not kept: spans refer to the user's bytes.
    fn generated(&self, description: &impl Described) -> Result<Snapshot> {
        let Job { files, root, .. } = *self.job;
        let (copies, outputs) = (description.copies(files, root), description.outputs(root));
        let is_output = |path: &Path| outputs.iter().any(|output| path.starts_with(output));
        let is_javac_output = |path: &Path| {
            is_output(path) && path.extension().is_some_and(|end| end == "class")
                || path.ancestors().any(|up| PROCESSOR_OUTPUTS.iter().any(|it| up.ends_with(it)))
        };
        let compiled = description.has_compiled();
        let mut found = read_tree(root, root, |path| {
            !(files.contains_key(path) && !is_output(path) || compiled && is_javac_output(path))
        })?;
        found.retain(|path, entry| {
            [&copies, files]
                .iter()
                .all(|known| known.get(path).is_none_or(|known| known.hash != entry.hash))
        });
        Ok(found)
    }
}

fn read_tree(folder: &Path, home: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Snapshot> {
    let mut files = Snapshot::new();
    let is_kept = |found: &walkdir::DirEntry| TOOL_STATE.iter().all(|it| found.file_name() != *it);
    for found in WalkDir::new(folder).into_iter().filter_entry(is_kept) {
        let path = found.at(folder)?.into_path();
        if let Some(relative) = path.strip_prefix(folder).ok().filter(|relative| wanted(relative)) {
            files.extend(
                Entry::read(folder, relative, home)
                    .at(&path)?
                    .map(|entry| (relative.to_owned(), entry)),
            );
        }
    }
    Ok(files)
}

/// Rewrites the paths into one side as paths into the other, in any spelling of the separator.
struct Mover {
    pattern: Option<Regex>,
    to: Side,
}

impl Mover {
    fn new(place: &Place, from: Side, to: Side) -> Self {
        let pattern = format!(r"({}[/\\]+){}", regex::escape(&place.name()), from.name());
        Self { pattern: (from != to).then(|| Regex::new(&pattern).ok()).flatten(), to }
    }

    /// `None` if there is nothing to rewrite.
    fn moved(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let pattern = self.pattern.as_ref().filter(|pattern| pattern.is_match(bytes))?;
        Some(
            pattern
                .replace_all(bytes, |found: &Captures| {
                    [&found[1], self.to.name().as_bytes()].concat()
                })
                .into_owned(),
        )
    }

    fn moved_entry(&self, entry: Entry) -> Entry {
        let moved = self.pattern.as_ref().and_then(|_| self.moved(&entry.bytes()?));
        let executable = entry.executable;
        moved.map_or(entry, |bytes| Entry::holding(bytes, executable))
    }
}
