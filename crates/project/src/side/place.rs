//! A project's own folder in the cache, held by one run at a time.
//! Its path is the same from run to run, so that copies and compiled classes can be reused.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use crate::cache::Cache;
use crate::error::{At, Result};
use crate::eviction;
use crate::key::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    New,
    Old,
}

impl Side {
    /// The names have the same length, so one can replace the other even inside a binary file.
    pub fn name(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Old => "old",
        }
    }
}

#[derive(Debug)]
pub struct Place {
    folder: PathBuf,
    /// The system releases the lock when the process ends, however it ends.
    lock: File,
}

impl Place {
    /// Takes the first of the project's places that no other run holds.
    pub fn take(cache: &Cache, root: &Path) -> Result<Self> {
        let project = Key::new().path(root).hex();
        let mut slot = 0;
        loop {
            let folder = cache.root().join("projects").join(format!("{project}-{slot}"));
            fs::create_dir_all(&folder).at(&folder)?;
            eviction::touch(&folder);
            let lock = File::create(folder.join("lock")).at(&folder)?;
            match lock.try_lock() {
                Ok(()) => return Ok(Self { folder, lock }),
                Err(TryLockError::WouldBlock) => slot += 1,
                Err(TryLockError::Error(error)) => return Err(error).at(&folder),
            }
        }
    }

    /// The folder's name, which is unlikely to occur anywhere but in a path through it.
    pub fn name(&self) -> String {
        self.folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn side(&self, side: Side) -> PathBuf {
        self.folder.join(side.name())
    }

    /// An empty folder for a side's files as git wrote them.
    pub fn fresh_store(&self, side: Side) -> Result<PathBuf> {
        let store = self.folder.join(format!("{}-from-git", side.name()));
        if store.exists() {
            fs::remove_dir_all(&store).at(&store)?;
        }
        fs::create_dir(&store).at(&store)?;
        Ok(store)
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        // Closing is not enough: a child that another thread is just starting shares the file.
        if let Err(error) = self.lock.unlock() {
            tracing::debug!("cannot unlock {}: {error}", self.folder.display());
        }
    }
}
