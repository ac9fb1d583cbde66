//! The files of one revision, each with a hash of its content.
//! Paths are relative to the project's root.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::paths::{is_java, normalize};
use crate::platform;

pub type Snapshot = BTreeMap<PathBuf, Entry>;

#[derive(Clone, Debug)]
pub struct Entry {
    pub content: Content,
    pub hash: blake3::Hash,
    pub executable: bool,
}

#[derive(Clone, Debug)]
pub enum Content {
    /// Java sources are held in memory, so that an edit during the run cannot shift their spans.
    Held(Arc<[u8]>),
    At(PathBuf),
    Link(PathBuf),
}

impl Entry {
    pub fn holding(bytes: Vec<u8>, executable: bool) -> Self {
        Self { hash: blake3::hash(&bytes), content: Content::Held(bytes.into()), executable }
    }

    /// Reads `relative` under `folder`; `None` if that is neither a file nor a link.
    /// `home` is the folder that the targets of links were written for.
    pub fn read(folder: &Path, relative: &Path, home: &Path) -> io::Result<Option<Self>> {
        let path = folder.join(relative);
        let metadata = match fs::symlink_metadata(&path) {
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                return Ok(None);
            }
            other => other?,
        };
        let executable = platform::is_executable(&metadata);
        Ok(if metadata.is_symlink() {
            let written = fs::read_link(&path)?;
            let hash = blake3::hash(written.as_os_str().as_encoded_bytes());
            let content = Content::Link(movable_target(written, relative, home));
            Some(Self { content, hash, executable: false })
        } else if !metadata.is_file() {
            None
        } else if is_java(relative) {
            Some(Self::holding(fs::read(&path)?, executable))
        } else {
            Some(Self { hash: hash_file(&path)?, content: Content::At(path), executable })
        })
    }

    /// The entry as it can be put in another folder: a link, which is at `path`, gives way to the
    /// file that it leads to.
    pub fn followed(&self, path: &Path) -> Option<Self> {
        match self.content {
            Content::Link(_) => Some(Self {
                hash: hash_file(path).ok()?,
                content: Content::At(path.to_owned()),
                executable: false,
            }),
            _ => Some(self.clone()),
        }
    }

    pub fn is_link(&self) -> bool {
        matches!(self.content, Content::Link(_))
    }

    /// The file's content; `None` for a link.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        match &self.content {
            Content::Held(bytes) => Some(bytes.to_vec()),
            Content::At(path) => fs::read(path).ok(),
            Content::Link(_) => None,
        }
    }
}

pub fn hash_file(path: &Path) -> io::Result<blake3::Hash> {
    Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize())
}

/// The entries inside a folder.
pub fn under<'a>(
    snapshot: &'a Snapshot,
    folder: &Path,
) -> impl Iterator<Item = (&'a PathBuf, &'a Entry)> {
    snapshot.range(folder.to_owned()..).take_while(move |(path, _)| path.starts_with(folder))
}

/// The sorted paths that were added, removed or edited.
pub fn differences(old: &Snapshot, new: &Snapshot) -> Vec<PathBuf> {
    let paths: BTreeSet<&PathBuf> = old.keys().chain(new.keys()).collect();
    let hash = |side: &Snapshot, path: &Path| side.get(path).map(|entry| entry.hash);
    paths.into_iter().filter(|path| hash(old, path) != hash(new, path)).cloned().collect()
}

/// A link's target in a form that works in a copy: a link into the project stays inside the copy,
/// and a link out of it keeps pointing at the same file.
fn movable_target(written: PathBuf, link: &Path, home: &Path) -> PathBuf {
    let folder = link.parent().unwrap_or(link);
    let absolute = normalize(&home.join(folder).join(&written));
    match absolute.strip_prefix(home) {
        Ok(_) if written.is_relative() => written,
        Ok(inside) => {
            folder.iter().map(|_| Path::new("..")).chain([Path::new("."), inside]).collect()
        }
        Err(_) => absolute,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_in_a_copy_lead_where_they_did_but_never_back_into_the_project() {
        let moved =
            |target: &str| movable_target(target.into(), Path::new("a/link"), Path::new("/home/p"));
        assert_eq!(moved("../b"), Path::new("../b"));
        assert_eq!(moved("/home/p/b"), Path::new("../b"));
        assert_eq!(moved("../../data"), Path::new("/home/data"));
    }
}
