//! A copy of one revision, without any history.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::{Git, Scratch};

/// Writes the revision's files to `folder`, in the place of what an earlier run left there.
pub fn export(repository: &Path, revision: &str, folder: &Path) -> Result<()> {
    let commit = Git(repository.to_owned()).commit(revision)?;
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Scratch::create(repository, folder.into())?.check_out(&commit)?;
    Ok(fs::remove_dir_all(folder.join(".git"))?)
}
