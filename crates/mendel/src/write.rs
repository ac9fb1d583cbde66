//! The only writes outside the cache: repaired and new test files, and the patch file.
//! No test file is replaced until all are as they were read and their successors are ready.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use mendel_java::patch::FileUpdate;
use tempfile::NamedTempFile;

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error("{} changed while Mendel ran, so nothing was applied; run it again", path.display())]
    Changed { path: PathBuf },
    #[error(
        "{} leads outside the project, so nothing was applied; use --patch and edit it yourself",
        path.display()
    )]
    Outside { path: PathBuf },
    #[error(
        "{} is edited in two ways through a link, so nothing was applied; accept only one of them",
        path.display()
    )]
    EditedTwice { path: PathBuf },
    #[error(
        "cannot write {} ({source}), so nothing was applied; check its folder or use --patch",
        path.display()
    )]
    Unwritable { path: PathBuf, source: io::Error },
    #[error(
        "cannot replace {} ({source}); {written} files before it were written, so run Mendel again",
        path.display()
    )]
    Halfway { path: PathBuf, written: usize, source: io::Error },
}

impl WriteError {
    /// Without the advice, which is for a repair.
    pub fn reason(&self) -> String {
        match self {
            Self::Changed { .. } | Self::EditedTwice { .. } => "it has changed meanwhile".into(),
            Self::Outside { .. } => "it leads outside the project".into(),
            Self::Unwritable { source, .. } | Self::Halfway { source, .. } => source.to_string(),
        }
    }
}

/// Replaces one file, or creates it if `before` is empty and it is not there.
pub fn replace(root: &Path, path: &Path, before: &[u8], after: &[u8]) -> Result<(), WriteError> {
    let relative = path.strip_prefix(root).unwrap_or(path);
    if before.is_empty() && path.symlink_metadata().is_err() {
        without_links(root, relative).ok_or(WriteError::Outside { path: path.into() })?;
        let unwritable = |source| WriteError::Unwritable { path: path.into(), source };
        return create(path, after).map_err(unwritable);
    }
    let (before, after) = (before.into(), after.into());
    let (before_text, after_text) = Default::default();
    apply(root, &[FileUpdate { path: relative.into(), before, after, before_text, after_text }])
}

/// Replaces each file atomically, through any symbolic link, and keeps its permissions.
pub fn apply(root: &Path, updates: &[FileUpdate]) -> Result<(), WriteError> {
    let mut staged = Vec::new();
    let mut seen: Vec<(PathBuf, &[u8])> = Vec::new();
    for update in updates {
        let target = checked_target(root, update)?;
        match seen.iter().find(|(earlier, _)| *earlier == target) {
            Some((_, after)) if *after == update.after => continue,
            Some(_) => return Err(WriteError::EditedTwice { path: target }),
            None => seen.push((target.clone(), &update.after)),
        }
        let successor = stage(&target, &update.after)
            .map_err(|source| WriteError::Unwritable { path: target.clone(), source })?;
        staged.push((successor.into_temp_path(), target));
    }
    for (written, (successor, path)) in staged.into_iter().enumerate() {
        successor.persist(&path).map_err(|failed| WriteError::Halfway {
            path,
            written,
            source: failed.error,
        })?;
    }
    Ok(())
}

/// The path of the file itself, relative to the root, since git does not patch through a link.
pub fn without_links(root: &Path, relative: &Path) -> Option<PathBuf> {
    let path = root.join(relative);
    // A new file, and its folders, are not there yet.
    let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok())?;
    let mut real = existing.canonicalize().ok()?;
    real.extend(path.strip_prefix(existing).ok()?);
    Some(real.strip_prefix(root.canonicalize().ok()?).ok()?.to_owned())
}

fn checked_target(root: &Path, update: &FileUpdate) -> Result<PathBuf, WriteError> {
    let path = root.join(&update.path);
    match fs::read(&path) {
        Ok(bytes) if bytes == update.before => {}
        Err(source) if source.kind() != io::ErrorKind::NotFound => {
            return Err(WriteError::Unwritable { path, source });
        }
        Err(_) if update.creates_file() => {}
        _ => return Err(WriteError::Changed { path }),
    }
    without_links(root, &update.path)
        .map(|real| root.join(real))
        .ok_or(WriteError::Outside { path })
}

/// A rename is atomic only within one file system, so the successor waits beside its target.
fn stage(target: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    fs::create_dir_all(folder)?;
    // A new file gets the permissions that any other would, and not a temporary file's.
    let create = |path: &Path| fs::File::create_new(path);
    let mut file = tempfile::Builder::new().prefix(".mendel-").make_in(folder, create)?;
    if let Ok(metadata) = fs::metadata(target) {
        file.as_file().set_permissions(metadata.permissions())?;
    }
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Writes a new file atomically. One that has appeared under its name is left as it is.
pub fn create(path: &Path, contents: &[u8]) -> io::Result<()> {
    Ok(stage(path, contents)?.persist_noclobber(path).map(drop)?)
}

/// Catches a path that can never be a folder before the run, and creates nothing.
pub fn check_folder(path: &Path) -> io::Result<()> {
    match path.ancestors().find(|ancestor| ancestor.exists()) {
        Some(found) if !found.is_dir() => Err(io::ErrorKind::NotADirectory.into()),
        _ => Ok(()),
    }
}

/// Catches a path that can never be a file before the run, and creates nothing.
pub fn check_output_path(path: &Path) -> io::Result<()> {
    let existing = path.ancestors().find(|ancestor| ancestor.exists());
    match existing {
        Some(found) if found == path && found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Some(found) if found != path && !found.is_dir() => Err(io::ErrorKind::NotADirectory.into()),
        _ => Ok(()),
    }
}

/// Written in place, since the path may be a pipe or a device.
pub fn save_output(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn update(path: &str, before: &str, after: &str) -> FileUpdate {
        FileUpdate {
            path: path.into(),
            before: before.into(),
            after: after.into(),
            before_text: before.into(),
            after_text: after.into(),
        }
    }

    fn folder_with(names: &[&str]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        names.iter().for_each(|name| fs::write(folder.path().join(name), "old").unwrap());
        folder
    }

    fn text(folder: &tempfile::TempDir, name: &str) -> String {
        fs::read_to_string(folder.path().join(name)).unwrap()
    }

    #[test]
    fn one_changed_or_missing_file_keeps_all_from_being_written() {
        for stale in [update("B", "older", "new"), update("C", "old", "new")] {
            let root = folder_with(&["A", "B"]);
            let result = apply(root.path(), &[update("A", "old", "new"), stale]);
            assert!(matches!(result, Err(WriteError::Changed { .. })), "{result:?}");
            assert_eq!([text(&root, "A"), text(&root, "B")], ["old", "old"]);
            assert_eq!(fs::read_dir(root.path()).unwrap().count(), 2);
        }
    }

    #[test]
    fn a_new_source_file_is_created_with_its_folders() {
        let root = folder_with(&[]);
        apply(root.path(), &[update("p/tools/Filler.java", "", "new")]).unwrap();
        assert_eq!(text(&root, "p/tools/Filler.java"), "new");
    }

    #[test]
    fn a_new_file_never_takes_the_place_of_another() {
        let root = folder_with(&["A"]);
        assert!(create(&root.path().join("A"), b"new").is_err());
        assert_eq!(text(&root, "A"), "old");
        assert_eq!(fs::read_dir(root.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_path_above_the_root_is_refused() {
        let outer = folder_with(&["A"]);
        fs::create_dir(outer.path().join("root")).unwrap();
        let result = apply(&outer.path().join("root"), &[update("../A", "old", "new")]);
        assert!(matches!(result, Err(WriteError::Outside { .. })), "{result:?}");
        assert_eq!(text(&outer, "A"), "old");
    }

    #[test]
    fn a_patch_path_must_be_able_to_name_a_file() {
        let folder = folder_with(&["A"]);
        assert!(check_output_path(folder.path()).is_err());
        assert!(check_output_path(&folder.path().join("A/fix.patch")).is_err());
        assert!(check_output_path(&folder.path().join("new/fix.patch")).is_ok());
    }

    #[cfg(unix)]
    mod unix {
        use std::os::unix::fs::{PermissionsExt, symlink};

        use super::*;

        #[test]
        fn a_link_stays_a_link_and_its_target_keeps_its_mode() {
            let root = folder_with(&["A"]);
            fs::set_permissions(root.path().join("A"), fs::Permissions::from_mode(0o754)).unwrap();
            symlink("A", root.path().join("Link")).unwrap();
            apply(root.path(), &[update("Link", "old", "new"), update("A", "old", "new")]).unwrap();
            assert_eq!(text(&root, "A"), "new");
            assert!(root.path().join("Link").is_symlink());
            let mode = fs::metadata(root.path().join("A")).unwrap().permissions().mode();
            assert_eq!(mode & 0o777, 0o754);
        }

        #[test]
        fn two_different_edits_of_one_linked_file_are_refused() {
            let root = folder_with(&["A"]);
            symlink("A", root.path().join("Link")).unwrap();
            let result = apply(root.path(), &[update("Link", "old", "x"), update("A", "old", "y")]);
            assert!(matches!(result, Err(WriteError::EditedTwice { .. })), "{result:?}");
            assert_eq!(text(&root, "A"), "old");
        }

        #[test]
        fn a_link_out_of_the_project_is_not_followed() {
            let (root, elsewhere) = (folder_with(&[]), folder_with(&["A"]));
            symlink(elsewhere.path().join("A"), root.path().join("Link")).unwrap();
            let result = apply(root.path(), &[update("Link", "old", "new")]);
            assert!(matches!(result, Err(WriteError::Outside { .. })), "{result:?}");
            assert_eq!(text(&elsewhere, "A"), "old");
        }
    }
}
