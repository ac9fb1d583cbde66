//! Takes the snapshot of a folder on disk: the working tree, or a base that is a folder.
//! Where git tracks the folder, it decides what belongs; elsewhere all but build output does.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::git::Repository;
use super::snapshot::{Entry, Snapshot};
use crate::control::Cancel;
use crate::error::{At, ProjectError, Result};

const TOOL_FOLDERS: [&str; 6] = [".git", ".hg", ".svn", ".jj", ".gradle", ".idea"];

/// All files of `folder`, except those under one of the absolute paths in `left_out`.
pub fn snapshot(folder: &Path, left_out: &[PathBuf], cancel: &Cancel) -> Result<Snapshot> {
    read_all(folder, list(folder, left_out, cancel)?, cancel)
}

/// All files in one subfolder of `root`, even if git ignores them.
pub fn subfolder_snapshot(root: &Path, subfolder: &Path, cancel: &Cancel) -> Result<Snapshot> {
    read_all(root, walk(&root.join(subfolder), &[])?, cancel)
}

fn read_all(root: &Path, files: Vec<PathBuf>, cancel: &Cancel) -> Result<Snapshot> {
    let mut snapshot = Snapshot::new();
    for file in files {
        if cancel.is_cancelled() {
            return Err(ProjectError::Cancelled);
        }
        let Ok(relative) = file.strip_prefix(root) else { continue };
        match Entry::read(root, relative, root) {
            // The user's own build could not read such a file either.
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                tracing::warn!("{} is not readable and is left out", file.display());
            }
            entry => snapshot.extend(entry.at(&file)?.map(|entry| (relative.to_owned(), entry))),
        }
    }
    Ok(snapshot)
}

fn list(folder: &Path, left_out: &[PathBuf], cancel: &Cancel) -> Result<Vec<PathBuf>> {
    let Some(repository) = Repository::around(folder)? else { return walk(folder, left_out) };
    let mut listed = repository.files(&["--cached"], cancel)?;
    // An enclosing repository that tracks nothing here may well ignore the whole folder.
    if listed.iter().all(|path| path == Path::new(".")) && repository.top != folder {
        return walk(folder, left_out);
    }
    let untracked = repository.files(&["--others", "--exclude-standard"], cancel)?;
    listed.extend(untracked.into_iter().filter(|file| {
        !file.ancestors().skip(1).any(|above| is_build_output(folder, &folder.join(above)))
    }));
    let mut files = Vec::new();
    for path in listed.iter().map(|path| folder.join(path)) {
        if left_out.iter().any(|unwanted| path.starts_with(unwanted)) {
            continue;
        }
        if path.join(".git").exists() && !path.is_symlink() {
            // A submodule or a nested repository is listed as one name.
            files.extend(list(&crate::paths::normalize(&path), left_out, cancel)?);
        } else {
            files.push(path);
        }
    }
    Ok(files)
}

fn walk(folder: &Path, left_out: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let belongs = |entry: &walkdir::DirEntry| {
        !TOOL_FOLDERS.iter().any(|name| entry.file_name() == *name)
            && !is_build_output(folder, entry.path())
            && !left_out.iter().any(|unwanted| entry.path() == unwanted)
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).min_depth(1).into_iter().filter_entry(belongs) {
        match entry {
            Err(error) if error.depth() > 0 => tracing::warn!("{error}; it is left out"),
            entry => files.push(entry.at(folder)?.into_path()),
        }
    }
    Ok(files)
}

/// Packages may be called `target` or `build` too, so the place counts as well as the name.
fn is_build_output(root: &Path, path: &Path) -> bool {
    let beside = |name: &str| path.with_file_name(name).exists();
    path != root
        && (path.ends_with("target")
            && (beside("pom.xml") || path.parent() == Some(root) && beside("src"))
            || path.ends_with("build") && (beside("build.gradle") || beside("build.gradle.kts")))
}
