//! Keeps Maven's answers in the cache: the description, and the files that the build generated.
//! They are stored as if made on the new side, and moved to the old side when it asks.

use std::path::{Path, PathBuf};
use std::{fs, io};

use regex::bytes::{Captures, Regex};
use walkdir::WalkDir;

use super::description::{Code, Description};
use super::inputs;
use super::plugins::COMPILER;
use super::resources::{self, Resource};
use crate::cache::Cache;
use crate::error::{At, ProjectError, Result};
use crate::key::Key;
use crate::revision::snapshot::{Entry, Snapshot};
use crate::side::mirror;
use crate::side::place::{Place, Side};

const OUTLINES: &str = "maven-outlines";
const ANSWERS: &str = "maven-answers";
const DESCRIPTION: &str = "description.json";
const STAMPS: &str = "stamps";
const GENERATED: &str = "generated";

pub struct Answer {
    pub description: Description,
    /// What Maven wrote, other than plain copies of resources; relative to the root.
    pub generated: Snapshot,
}

/// The answers for one revision's files, in its copy at `root`.
pub struct Answers<'a> {
    pub cache: &'a Cache,
    pub place: &'a Place,
    pub side: Side,
    pub root: &'a Path,
    pub files: &'a Snapshot,
    pub build_key: Key,
}

impl Answers<'_> {
    /// The stored answer, if its inputs are the same and the jars that it names are unchanged.
    pub fn find(&self) -> Option<Answer> {
        let outline = self.description_in(&self.cache.existing(OUTLINES, &self.build_key)?).ok()?;
        let entry = self.cache.existing(ANSWERS, &self.key(&outline))?;
        let answer = self.load(&entry).ok()?;
        (fs::read_to_string(entry.join(STAMPS)).ok()?
            == self.stamps(&answer.description, &answer.generated))
        .then_some(answer)
    }

    /// Stores what Maven has just reported, with what it left in the copy.
    pub fn store(&self, json: &[u8]) -> Result<Answer> {
        let description: Description = serde_json::from_slice(json).map_err(io::Error::from)?;
        let outward = Mover::new(self.place, self.side, Side::New);
        let json = outward.moved(json).unwrap_or_else(|| json.to_vec());
        let key = self.key(&description);
        self.cache.discard(OUTLINES, &self.build_key)?;
        self.cache.discard(ANSWERS, &key)?;
        self.cache
            .folder(OUTLINES, &self.build_key, |draft| fs::write(draft.join(DESCRIPTION), &json))?;
        let entry = self.cache.folder(ANSWERS, &key, |draft| {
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

    fn key(&self, description: &Description) -> Key {
        inputs::full_key(&self.build_key, description, self.files, self.root)
    }

    /// What is known to matter only once Maven has run: the jars that it chose, and unfiltered
    /// resources that did not come out as plain copies.
    fn stamps(&self, description: &Description, generated: &Snapshot) -> String {
        let mut key = Key::new();
        for resource in description.modules.iter().flat_map(Resource::of) {
            for (_, entry, copy) in resource.files(self.files, self.root) {
                if generated.contains_key(&copy) {
                    key.bytes(entry.hash.as_bytes());
                }
            }
        }
        for file in description.files().filter(|file| !file.starts_with(self.root)) {
            key.stamp(file);
        }
        key.hex()
    }

    fn description_in(&self, entry: &Path) -> io::Result<Description> {
        let json = fs::read(entry.join(DESCRIPTION))?;
        Ok(serde_json::from_slice(
            &Mover::new(self.place, Side::New, self.side).moved(&json).unwrap_or(json),
        )?)
    }

    fn load(&self, entry: &Path) -> Result<Answer> {
        let inward = Mover::new(self.place, Side::New, self.side);
        let stored = read_tree(&entry.join(GENERATED), self.root, |_| true)?;
        let generated =
            stored.into_iter().map(|(path, entry)| (path, inward.moved_entry(entry))).collect();
        Ok(Answer { description: self.description_in(entry).at(entry)?, generated })
    }

    /// A plugin's edits of the revision's own files are not kept: spans refer to the user's bytes.
    fn generated(&self, description: &Description) -> Result<Snapshot> {
        let copies = resources::copies(description, self.files, self.root);
        let outputs = outputs(description, self.root);
        let is_output = |path: &Path| outputs.iter().any(|output| path.starts_with(output));
        let compiled = description.executed.iter().any(|run| run.plugin == COMPILER);
        let is_javac_output = |path: &Path| {
            is_output(path) && path.extension().is_some_and(|end| end == "class")
                || path.ancestors().any(|folder| folder.ends_with("generated-sources/annotations"))
        };
        let mut found = read_tree(self.root, self.root, |path| {
            !(self.files.contains_key(path) && !is_output(path)
                || compiled && is_javac_output(path))
        })?;
        found.retain(|path, entry| {
            [&copies, self.files]
                .iter()
                .all(|known| known.get(path).is_none_or(|known| known.hash != entry.hash))
        });
        Ok(found)
    }
}

/// The output folders of all modules, relative to the root.
pub fn outputs(description: &Description, root: &Path) -> Vec<PathBuf> {
    let mut outputs = Vec::new();
    for module in &description.modules {
        let sources = [module.roots(Code::Main), module.roots(Code::Test)].concat();
        let folders = [Code::Main, Code::Test].map(|code| module.output(code));
        let apart = folders
            .iter()
            .filter(|folder| !sources.iter().any(|source| source.starts_with(folder)));
        outputs
            .extend(apart.filter_map(|folder| folder.strip_prefix(root).ok().map(Path::to_owned)));
    }
    outputs
}

fn read_tree(folder: &Path, home: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Snapshot> {
    let mut files = Snapshot::new();
    for found in WalkDir::new(folder).into_iter().filter_entry(|found| found.file_name() != ".git")
    {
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
