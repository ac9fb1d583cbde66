//! The folder in which Mendel builds, and keeps what it built.
//! Entries are named by a key and published by one rename, so several runs can share it.
//! Each has a seal beside its content, and one that no longer fits its seal is made anew.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{env, fs, io};

use bytesize::ByteSize;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::error::ProjectError;
use crate::eviction::{self, SCRATCH};
use crate::key::Key;

/// Another release may lay out or fill its entries differently.
const VERSION_FOLDER: &str = concat!("v", env!("CARGO_PKG_VERSION"));

const DEFAULT_CAP: ByteSize = ByteSize::gib(5);
/// Trimming walks the whole cache, which is too slow for every run.
const TIME_BETWEEN_TRIMS: Duration = Duration::from_secs(60 * 60);
const CONTENT: &str = "content";
const NOTES: &str = "notes";
const SEAL: &str = "seal";
const LAST_TRIM: &str = "trimmed";

#[derive(Clone, Debug)]
pub struct Cache {
    root: PathBuf,
    /// Shared by all runs, and held alone by one that removes entries.
    lock: Arc<File>,
    /// The entries that this run has made or checked.
    sound: Arc<Mutex<HashSet<PathBuf>>>,
}

impl Cache {
    /// Opens the cache in `MENDEL_CACHE`, or else in the user's cache folder.
    pub fn open() -> Result<Self, ProjectError> {
        let chosen = env::var_os("MENDEL_CACHE").filter(|path| !path.is_empty()).map(PathBuf::from);
        let folder = chosen.or_else(|| Some(dirs::cache_dir()?.join("mendel")));
        let (cache, cap) = (Self::at(&folder.ok_or(ProjectError::NoCacheFolder)?)?, Self::cap()?);
        let trimmed = cache.root.join(LAST_TRIM).metadata().and_then(|it| it.modified()).ok();
        if trimmed.and_then(|it| it.elapsed().ok()).is_none_or(|age| age > TIME_BETWEEN_TRIMS)
            && let Err(error) = cache.trim(cap)
        {
            tracing::warn!("cannot trim the cache: {error}");
        }
        Ok(cache)
    }

    /// In bytes: `MENDEL_CACHE_SIZE`, or else the default.
    pub fn cap() -> Result<u64, ProjectError> {
        let given = env::var("MENDEL_CACHE_SIZE").ok().filter(|text| !text.is_empty());
        let parse = |text: String| text.parse().map_err(|_| ProjectError::BadCacheSize { text });
        given.map_or(Ok(DEFAULT_CAP), parse).map(|size| size.0)
    }

    pub fn size(&self) -> u64 {
        eviction::size(&self.root)
    }

    /// Removes entries down to `cap` bytes, and returns false if another run is using the cache.
    /// The caller must not have used any entry yet.
    pub fn trim(&self, cap: u64) -> Result<bool, ProjectError> {
        self.lock.unlock()?;
        let is_alone = self.lock.try_lock().is_ok();
        let mut trimmed = Ok(());
        if is_alone {
            trimmed = eviction::trim(&self.root, cap)
                .and_then(|()| fs::write(self.root.join(LAST_TRIM), ""));
            self.lock.unlock()?;
        }
        self.lock.lock_shared()?;
        Ok(trimmed.map(|()| is_alone)?)
    }

    /// Opens the cache in this folder, creating it if need be.
    pub fn at(folder: &Path) -> Result<Self, ProjectError> {
        let root = folder.join(VERSION_FOLDER);
        fs::create_dir_all(root.join(SCRATCH))
            .and_then(|()| {
                let lock = File::create(root.join("lock"))?;
                lock.lock_shared()?;
                Ok(Self {
                    root: crate::platform::real_path(&root)?,
                    lock: lock.into(),
                    sound: Arc::default(),
                })
            })
            .map_err(|cause| ProjectError::UnusableCache { path: folder.to_owned(), cause })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// An empty folder that is removed when the value is dropped.
    pub fn scratch(&self) -> io::Result<TempDir> {
        tempfile::Builder::new().prefix("s").tempdir_in(self.root.join(SCRATCH))
    }

    /// The folder for this key. If there is none yet, `fill` writes its content into a scratch
    /// folder, which is then moved into place; so the content must not name its own path.
    pub fn folder<E: From<io::Error>>(
        &self,
        kind: &str,
        key: &Key,
        fill: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<PathBuf, E> {
        if let Some(entry) = self.existing(kind, key) {
            return Ok(entry);
        }
        let entries = self.root.join(kind);
        let entry = entries.join(key.hex());
        let scratch = self.scratch()?;
        let draft = scratch.path().join("entry");
        fs::create_dir_all(draft.join(CONTENT))?;
        fill(&draft.join(CONTENT))?;
        fs::write(draft.join(SEAL), seal(&draft)?)?;
        fs::create_dir_all(&entries)?;
        match fs::rename(&draft, &entry) {
            // If the entry is there all the same, another run has published it first.
            Err(error) if !entry.is_dir() => Err(error.into()),
            _ => {
                self.sound().insert(entry.clone());
                Ok(entry.join(CONTENT))
            }
        }
    }

    /// The folder for this key, if it has been filled and is undamaged.
    pub fn existing(&self, kind: &str, key: &Key) -> Option<PathBuf> {
        self.existing_by_name(kind, &key.hex())
    }

    /// The same for a key's [`hex`](Key::hex).
    pub fn existing_by_name(&self, kind: &str, name: &str) -> Option<PathBuf> {
        let entry = Some(self.root.join(kind).join(name)).filter(|entry| entry.exists())?;
        if !self.sound().contains(&entry) {
            let found = seal(&entry).ok().map(String::into_bytes);
            if found.is_none() || found != fs::read(entry.join(SEAL)).ok() {
                tracing::warn!("the cache's entry {} is damaged", entry.display());
                return self.withdraw(entry).ok().and(None);
            }
            eviction::touch(&entry);
            self.sound().insert(entry.clone());
        }
        Some(entry.join(CONTENT))
    }

    /// What [`keep_note`](Self::keep_note) last kept under this key, unless that is lost or damaged.
    pub fn note<T: DeserializeOwned>(&self, key: &Key) -> Option<T> {
        let entry = self.root.join(NOTES).join(key.hex());
        let bytes = fs::read(entry.join(CONTENT)).ok()?;
        let (seal, text) = bytes.split_at_checked(key.hex().len())?;
        eviction::touch(&entry);
        (Key::new().bytes(text).hex().as_bytes() == seal)
            .then(|| serde_json::from_slice(text).ok())?
    }

    /// A note only saves work, so a failure to keep it is no error.
    pub fn keep_note(&self, key: &Key, note: &impl Serialize) {
        let keep = || {
            let (entry, scratch) = (self.root.join(NOTES).join(key.hex()), self.scratch()?);
            let (draft, text) = (scratch.path().join(CONTENT), serde_json::to_vec(note)?);
            fs::write(&draft, [Key::new().bytes(&text).hex().as_bytes(), &text].concat())?;
            fs::create_dir_all(&entry)?;
            fs::rename(draft, entry.join(CONTENT))
        };
        keep().unwrap_or_else(|error| tracing::debug!(%error, "a note was not kept"));
    }

    /// Withdraws an entry by one rename. No other run may have a use for it as it is.
    pub fn discard(&self, kind: &str, key: &Key) -> io::Result<()> {
        self.withdraw(self.root.join(kind).join(key.hex()))
    }

    fn withdraw(&self, entry: PathBuf) -> io::Result<()> {
        self.sound().remove(&entry);
        match fs::rename(entry, self.scratch()?.path().join("entry")) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            other => other,
        }
    }

    fn sound(&self) -> MutexGuard<'_, HashSet<PathBuf>> {
        self.sound.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The hash of the names and bytes of an entry's files.
fn seal(entry: &Path) -> io::Result<String> {
    let mut key = Key::new();
    for found in WalkDir::new(entry.join(CONTENT)).sort_by_file_name() {
        let found = found?;
        if found.file_type().is_file() {
            key.path(found.path().strip_prefix(entry).unwrap_or(entry)).file(found.path())?;
        }
    }
    Ok(key.hex())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_is_filled_once() {
        let home = tempfile::tempdir().unwrap();
        let cache = Cache::at(home.path()).unwrap();
        let fill = |text| cache.folder("kind", &Key::new(), |dir| fs::write(dir.join("a"), text));
        fill("first").unwrap();
        assert_eq!(fs::read_to_string(fill("second").unwrap().join("a")).unwrap(), "first");
    }

    #[test]
    fn a_failed_fill_publishes_nothing() {
        let home = tempfile::tempdir().unwrap();
        let cache = Cache::at(home.path()).unwrap();
        let failed = cache.folder("kind", &Key::new(), |dir| {
            fs::write(dir.join("half"), "")?;
            Err(io::Error::other("failed"))
        });
        assert!(failed.is_err());
        let entry = cache.folder("kind", &Key::new(), |_| io::Result::Ok(())).unwrap();
        assert!(!entry.join("half").exists());
    }

    #[test]
    fn a_damaged_entry_is_made_anew() {
        let folder = tempfile::tempdir().unwrap();
        let file = || {
            let fill = |dir: &Path| fs::write(dir.join("a"), "whole");
            Cache::at(folder.path()).unwrap().folder("kind", &Key::new(), fill).unwrap().join("a")
        };
        fs::write(file(), "whale").unwrap();
        assert_eq!(fs::read_to_string(file()).unwrap(), "whole");
        fs::remove_file(file()).unwrap();
        assert_eq!(fs::read_to_string(file()).unwrap(), "whole");
    }
}
