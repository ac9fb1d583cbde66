//! Keeps the cache under its cap. Nothing here may be called while another run uses the cache.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use crate::platform;

/// What the user has installed on purpose.
const KEPT_KINDS: [&str; 1] = [crate::z3::CACHE_KIND];
pub const SCRATCH: &str = "scratch";

struct Entry {
    last_used: SystemTime,
    bytes: u64,
    path: PathBuf,
}

pub fn size(folder: &Path) -> u64 {
    let files = WalkDir::new(folder).into_iter().flatten().filter_map(|it| it.metadata().ok());
    files.filter(fs::Metadata::is_file).map(|file| file.len()).sum()
}

/// Notes that an entry is in use. A failure only makes it look older.
pub fn touch(entry: &Path) {
    let _ = fs::File::open(entry).and_then(|folder| folder.set_modified(SystemTime::now()));
}

/// Removes what ended runs have left behind, and then the entries that have been idle longest.
pub fn trim(root: &Path, cap: u64) -> io::Result<()> {
    let scratch = root.join(SCRATCH);
    let kinds = folders_in(root).filter(|kind| *kind != scratch);
    let kinds = kinds.filter(|kind| !KEPT_KINDS.iter().any(|kept| kind.ends_with(kept)));
    let mut entries = Vec::from_iter(kinds.flat_map(|kind| folders_in(&kind)).map(|path| Entry {
        last_used: path.metadata().and_then(|it| it.modified()).unwrap_or(SystemTime::UNIX_EPOCH),
        bytes: size(&path),
        path,
    }));
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.last_used));
    folders_in(&scratch).try_for_each(|folder| remove(&folder))?;
    let mut total = 0;
    for Entry { bytes, path, .. } in entries {
        total += bytes.max(1);
        if total > cap {
            // Half an entry must never be taken for a whole one.
            let withdrawn = scratch.join("withdrawn");
            fs::rename(path, &withdrawn)?;
            remove(&withdrawn)?;
        }
    }
    Ok(())
}

fn folders_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let children = fs::read_dir(folder).into_iter().flatten().flatten();
    children.filter(|it| it.file_type().is_ok_and(|kind| kind.is_dir())).map(|it| it.path())
}

/// A test of error handling may have left a folder without permissions.
fn remove(folder: &Path) -> io::Result<()> {
    fs::remove_dir_all(folder).or_else(|_| {
        platform::reset_permissions(folder, true)?;
        folders_in(folder).try_for_each(|inner| remove(&inner))?;
        fs::remove_dir_all(folder)
    })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn leftovers_and_the_longest_idle_go_but_an_installed_solver_stays() {
        let folder = tempfile::tempdir().unwrap();
        let entries = ["classes/idle", "classes/used", "projects/busy", "scratch/s1", "z3/old"];
        for (age, entry) in (0..).zip(entries.map(|it| folder.path().join(it))) {
            fs::create_dir_all(&entry).unwrap();
            fs::write(entry.join("file"), [0; 10]).unwrap();
            let time = SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(9 - age);
            fs::File::open(entry).unwrap().set_modified(time).unwrap();
        }
        touch(&folder.path().join("classes/used"));
        touch(&folder.path().join("projects/busy"));
        trim(folder.path(), 25).unwrap();
        let left = entries.into_iter().filter(|it| folder.path().join(it).exists());
        assert_eq!(Vec::from_iter(left), ["classes/used", "projects/busy", "z3/old"]);
    }
}
