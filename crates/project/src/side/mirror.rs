//! Makes a folder hold exactly the files of a snapshot.
//! Files are compared by content, and those that are right are left untouched.

use std::collections::HashSet;
use std::path::Path;
use std::{fs, io};

use crate::control::Cancel;
use crate::error::{At, ProjectError, Result};
use crate::platform;
use crate::revision::snapshot::{Content, Entry, Snapshot, hash_file};

pub fn mirror(snapshot: &Snapshot, folder: &Path, cancel: &Cancel) -> Result<()> {
    let folders: HashSet<&Path> =
        snapshot.keys().flat_map(|path| path.ancestors().skip(1)).collect();
    fs::create_dir_all(folder).at(folder)?;
    remove_strays(folder, Path::new(""), snapshot, &folders)?;
    for (relative, entry) in snapshot {
        if cancel.is_cancelled() {
            return Err(ProjectError::Cancelled);
        }
        let path = folder.join(relative);
        // With files listed below a link, writing both would write through the link.
        if !folders.contains(relative.as_path()) && !is_current(&path, entry) {
            write(&path, entry).at(&path)?;
        }
    }
    Ok(())
}

/// Removes all that is not wanted, or is of the wrong kind. Links are never followed.
fn remove_strays(
    root: &Path,
    inside: &Path,
    files: &Snapshot,
    folders: &HashSet<&Path>,
) -> Result<()> {
    let folder = root.join(inside);
    // A test of error handling may have left the folder unreadable.
    platform::reset_permissions(&folder, true).at(&folder)?;
    for child in fs::read_dir(&folder).at(&folder)? {
        let child = child.at(&folder)?;
        let (path, relative) = (child.path(), inside.join(child.file_name()));
        if relative == Path::new(".git") {
            continue;
        }
        let should_be_folder = folders.contains(relative.as_path());
        if child.file_type().at(&path)?.is_dir() {
            remove_strays(root, &relative, files, folders)?;
            if !should_be_folder {
                fs::remove_dir(&path).at(&path)?;
            }
        } else if should_be_folder || !files.contains_key(&relative) {
            fs::remove_file(&path).at(&path)?;
        }
    }
    Ok(())
}

fn is_current(path: &Path, entry: &Entry) -> bool {
    if let Content::Link(target) = &entry.content {
        return fs::read_link(path).is_ok_and(|found| found == *target);
    }
    fs::symlink_metadata(path).is_ok_and(|found| {
        found.is_file()
            && !found.permissions().readonly()
            && platform::is_executable(&found) == entry.executable
    }) && hash_file(path).is_ok_and(|hash| hash == entry.hash)
}

/// Writes one entry in place of the file or link at `path`.
pub fn write(path: &Path, entry: &Entry) -> io::Result<()> {
    if path.symlink_metadata().is_ok() {
        fs::remove_file(path)?;
    } else if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    match &entry.content {
        Content::Link(target) => return platform::make_link(target, path),
        Content::Held(bytes) => fs::write(path, bytes)?,
        Content::At(source) => drop(fs::copy(source, path)?),
    }
    platform::reset_permissions(path, entry.executable)
}
