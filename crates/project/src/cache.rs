//! The folder in which Mendel builds, and keeps what it built.
//! Entries are named by a key and published by one rename, so several runs can share it.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs, io};

use bytesize::ByteSize;
use tempfile::TempDir;

use crate::error::ProjectError;
use crate::eviction::{self, SCRATCH};
use crate::key::Key;

/// Another release may lay out or fill its entries differently.
const VERSION_FOLDER: &str = concat!("v", env!("CARGO_PKG_VERSION"));

const DEFAULT_CAP: ByteSize = ByteSize::gib(5);
/// Measuring a full cache takes about a second.
const TIME_BETWEEN_TRIMS: Duration = Duration::from_secs(60 * 60);
const LAST_TRIM: &str = "trimmed";

#[derive(Clone, Debug)]
pub struct Cache {
    root: PathBuf,
    /// Shared by all runs, and held alone by one that removes entries.
    lock: Arc<File>,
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
                Ok(Self { root: crate::platform::real_path(&root)?, lock: lock.into() })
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
        fs::create_dir(&draft)?;
        fill(&draft)?;
        fs::create_dir_all(&entries)?;
        match fs::rename(&draft, &entry) {
            // If the entry is there all the same, another run has published it first.
            Err(error) if !entry.is_dir() => Err(error.into()),
            _ => Ok(entry),
        }
    }

    /// The folder for this key, if it has been filled.
    pub fn existing(&self, kind: &str, key: &Key) -> Option<PathBuf> {
        let entry = Some(self.root.join(kind).join(key.hex())).filter(|entry| entry.is_dir());
        entry.inspect(|entry| eviction::touch(entry))
    }

    /// Withdraws an entry that no other run can be using, by one rename.
    pub(crate) fn discard(&self, kind: &str, key: &Key) -> io::Result<()> {
        let Some(entry) = self.existing(kind, key) else { return Ok(()) };
        fs::rename(entry, self.scratch()?.path().join("entry"))
    }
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
}
