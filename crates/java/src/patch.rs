//! Edits of several files, and the bytes that they lead to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::edit::{Edit, Edits};
use crate::imports;
use crate::source::SourceText;

#[derive(Debug, thiserror::Error)]
pub enum PatchError {
    #[error("two repairs change the same text of {0} in different ways; take one of them")]
    Conflict(PathBuf),
    #[error("the encoding of {0} cannot store the new text")]
    Encoding(PathBuf),
    #[error("{0} was not read before it was edited")]
    Unread(PathBuf),
}

/// Edits by file. Paths are relative to the project's root.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Patch(BTreeMap<PathBuf, Edits>);

impl Patch {
    pub fn new<'a>(edits: impl IntoIterator<Item = (&'a Path, Edit)>) -> Result<Self, PatchError> {
        let mut by_file: BTreeMap<&Path, Vec<Edit>> = BTreeMap::new();
        for (path, edit) in edits {
            by_file.entry(path).or_default().push(edit);
        }
        let unite = |(path, edits): (&Path, Vec<Edit>)| {
            let edits = Edits::new(edits).ok_or_else(|| PatchError::Conflict(path.into()))?;
            Ok((path.to_path_buf(), edits))
        };
        by_file.into_iter().map(unite).collect::<Result<_, _>>().map(Self)
    }

    pub fn of(path: &Path, edits: impl IntoIterator<Item = Edit>) -> Result<Self, PatchError> {
        Self::new(edits.into_iter().map(|edit| (path, edit)))
    }

    /// All the edits of patches that were made for the same texts.
    pub fn union<'a>(patches: impl IntoIterator<Item = &'a Patch>) -> Result<Self, PatchError> {
        Self::new(
            patches.into_iter().flat_map(Patch::edits).map(|(path, edit)| (path, edit.clone())),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    pub fn file(&self, path: &Path) -> Option<&Edits> {
        self.0.get(path)
    }

    pub fn edits(&self) -> impl Iterator<Item = (&Path, &Edit)> {
        self.0.iter().flat_map(|(path, edits)| edits.iter().map(move |edit| (path.as_path(), edit)))
    }

    /// The edits for which `keep` holds.
    pub fn filtered(&self, keep: impl Fn(&Path, &Edit) -> bool) -> Patch {
        let kept = self.edits().filter(|(path, edit)| keep(path, edit));
        // A subset of edits that do not overlap cannot overlap.
        Self::new(kept.map(|(path, edit)| (path, edit.clone()))).unwrap_or_default()
    }

    /// The edits that `base` does not make.
    pub fn without(&self, base: &Patch) -> Patch {
        self.filtered(|path, edit| {
            !base.file(path).is_some_and(|all| all.iter().any(|e| e == edit))
        })
    }

    /// This patch of `sources`, followed by one that was made for its result.
    pub fn then(&self, sources: &Sources, later: &Patch) -> Result<Patch, PatchError> {
        let mut composed = self.clone();
        for (path, edits) in &later.0 {
            let earlier = composed.0.entry(path.clone()).or_default();
            *earlier = earlier
                .then(sources.require(path)?.text(), edits)
                .ok_or_else(|| PatchError::Conflict(path.clone()))?;
        }
        Ok(composed)
    }
}

/// Files as they were read, by path relative to the project's root.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sources(BTreeMap<PathBuf, SourceText>);

/// A file before and after a patch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileUpdate {
    pub path: PathBuf,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
    pub before_text: String,
    pub after_text: String,
}

impl FileUpdate {
    /// A source file that is not there yet counts as empty.
    pub fn creates_file(&self) -> bool {
        self.before.is_empty() && is_java(&self.path)
    }
}

impl Sources {
    pub fn insert(&mut self, path: PathBuf, source: SourceText) {
        self.0.insert(path, source);
    }

    pub fn get(&self, path: &Path) -> Option<&SourceText> {
        self.0.get(path)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Path, &SourceText)> {
        self.0.iter().map(|(path, source)| (path.as_path(), source))
    }

    /// The patched files. An import that the patch leaves unused is removed; only here is it
    /// known that no other repair of the file still needs it.
    pub fn apply(&self, patch: &Patch) -> Result<Vec<FileUpdate>, PatchError> {
        let update = |(path, edits): (&PathBuf, &Edits)| {
            let source = self.require(path)?;
            let mut after_text = edits.apply(source.text());
            if is_java(path) {
                after_text = imports::without_newly_unused(source.text(), &after_text);
            }
            let encode =
                |text| source.encode(text).ok_or_else(|| PatchError::Encoding(path.clone()));
            let (before, after) = (encode(source.text())?, encode(&after_text)?);
            Ok(FileUpdate {
                path: path.clone(),
                before,
                after,
                before_text: source.text().into(),
                after_text,
            })
        };
        patch.0.iter().map(update).collect()
    }

    fn require(&self, path: &Path) -> Result<&SourceText, PatchError> {
        self.get(path).ok_or_else(|| PatchError::Unread(path.into()))
    }
}

pub fn is_java(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "java")
}
