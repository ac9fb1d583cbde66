//! The files that tests may read, and copies of them wherever Mendel runs tests.

use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use crate::subject::Site;

/// The search passes only so many by itself. Seeds may read the others.
const MOST_OFFERED: usize = 40;

#[derive(Default)]
pub(super) struct Readable {
    /// Files and folders, from the module's folder and with forward slashes.
    pub roots: Vec<String>,
    /// The roots, and files inside them.
    pub offered: Vec<String>,
}

pub(super) fn provide(
    site: &Site,
    named: impl Iterator<Item = PathBuf>,
    problems: &mut Vec<String>,
) -> io::Result<Readable> {
    let module = site.job.project.root().join(site.side.relative(&site.module.dir));
    let mut readable = Readable::default();
    for path in named {
        let Ok(real) = path.canonicalize() else {
            problems.push(format!("`files` names {}, which is not there", path.display()));
            continue;
        };
        let module = module.canonicalize()?;
        let Some(root) = from(&module, &real).filter(|it| !it.is_empty()) else {
            problems
                .push(format!("`files` names {}, which is not inside the module", path.display()));
            continue;
        };
        readable.roots.push(root);
        for entry in WalkDir::new(&real).sort_by_file_name() {
            let entry = entry?;
            let Some(name) = from(&module, entry.path()) else { continue };
            // The search works in the first, and the last run under JUnit in the second.
            for folder in [site.scratch.path(), &site.module.dir] {
                copy(entry.path(), &folder.join(&name))?;
            }
            let is_offered = entry.depth() == 0 || entry.file_type().is_file();
            if is_offered
                && readable.offered.len() < MOST_OFFERED
                && !readable.offered.contains(&name)
            {
                readable.offered.push(name);
            }
        }
    }
    Ok(readable)
}

fn from(folder: &Path, path: &Path) -> Option<String> {
    let parts = path.strip_prefix(folder).ok()?.iter().map(|part| part.to_str());
    Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
}

fn copy(source: &Path, target: &Path) -> io::Result<()> {
    if source.is_dir() {
        return fs::create_dir_all(target);
    }
    // A link that leads nowhere, or a device.
    if !source.is_file() {
        return Ok(());
    }
    let content = fs::read(source)?;
    if fs::read(target).is_ok_and(|known| known == content) {
        return Ok(());
    }
    fs::create_dir_all(target.parent().unwrap_or(target))?;
    // What stands there may be a link, and must not be written through.
    let _ = fs::remove_file(target);
    fs::write(target, content)
}
