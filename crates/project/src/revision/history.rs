//! Takes the snapshot of a commit, as a checkout with the user's settings would write it.
//! A file that git holds to be unchanged is the working tree's, whatever its line ends.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::git::{self, Repository};
use super::snapshot::{self, Entry, Snapshot};
use crate::control::Cancel;
use crate::error::{At, Result};
use crate::paths::slashed;
use crate::platform::path_from_bytes;
use crate::process;

const SUBMODULE_MODE: &str = "160000";

struct Blob {
    mode: String,
    id: String,
    /// Relative to the project's root.
    path: PathBuf,
}

pub struct History<'a> {
    pub repository: &'a Repository,
    pub working: &'a Snapshot,
    /// Absolute paths that belong to neither side.
    pub left_out: &'a [PathBuf],
    pub cancel: &'a Cancel,
}

impl History<'_> {
    /// The files of `commit`. Those that differ from the working tree are written under `store`.
    pub fn snapshot(&self, commit: &str, store: &Path) -> Result<Snapshot> {
        let (same, different) = self.compare(commit)?;
        let mut snapshot = Snapshot::new();
        for blob in same {
            // A submodule's name stands for its files. A file outside a sparse checkout has none.
            let entries = snapshot::under(self.working, &blob.path);
            snapshot.extend(entries.map(|(path, entry)| (path.clone(), entry.clone())));
        }
        snapshot.extend(self.check_out(&different, store)?);
        Ok(snapshot)
    }

    /// The paths that were added, removed or edited since `commit`.
    pub fn changes_since(&self, commit: &str) -> Result<Vec<PathBuf>> {
        let (same, different) = self.compare(commit)?;
        let same: BTreeSet<&Path> = same.iter().map(|blob| blob.path.as_path()).collect();
        let added =
            self.working.keys().filter(|path| !path.ancestors().any(|up| same.contains(up)));
        Ok(added.cloned().chain(different.into_iter().map(|blob| blob.path)).collect())
    }

    /// Splits the files of `commit` into those that the working tree shares and the others.
    fn compare(&self, commit: &str) -> Result<(Vec<Blob>, Vec<Blob>)> {
        let args = ["diff-index", "-z", "--name-only", "--relative", "--no-renames", commit, "--"];
        let listing = self.repository.read(&args, self.cancel)?;
        let suspects: BTreeSet<PathBuf> = git::records(&listing).map(path_from_bytes).collect();
        let (suspected, mut same): (Vec<_>, Vec<_>) = self
            .blobs(commit)?
            .into_iter()
            .partition(|blob| blob.mode != SUBMODULE_MODE && suspects.contains(&blob.path));
        // The index only knows that a file was touched; its id tells whether it was changed.
        let (files, mut different): (Vec<_>, Vec<_>) = suspected
            .into_iter()
            .partition(|blob| self.working.get(&blob.path).is_some_and(|entry| !entry.is_link()));
        let ids = self.working_ids(&files)?;
        for (index, blob) in files.into_iter().enumerate() {
            if ids.get(index) == Some(&blob.id) { same.push(blob) } else { different.push(blob) }
        }
        Ok((same, different))
    }

    fn blobs(&self, commit: &str) -> Result<Vec<Blob>> {
        let listing = self.repository.read(&["ls-tree", "-r", "-z", commit], self.cancel)?;
        let parse = |record: &[u8]| {
            let tab = record.iter().position(|&byte| byte == b'\t')?;
            let mut fields = str::from_utf8(&record[..tab]).ok()?.split(' ');
            let (mode, id) = (fields.next()?.to_owned(), fields.nth(1)?.to_owned());
            Some(Blob { mode, id, path: path_from_bytes(&record[tab + 1..]) })
        };
        let root = self.repository.folder();
        let belongs =
            |blob: &Blob| !self.left_out.iter().any(|out| root.join(&blob.path).starts_with(out));
        Ok(git::records(&listing).filter_map(parse).filter(belongs).collect())
    }

    /// The ids that the working tree's versions of these files would get in a commit.
    fn working_ids(&self, blobs: &[Blob]) -> Result<Vec<String>> {
        if blobs.is_empty() {
            return Ok(Vec::new());
        }
        let lines: Vec<u8> =
            blobs.iter().flat_map(|blob| quoted_line(&self.path_from_top(blob))).collect();
        let mut command = git::command(&self.repository.top, &["hash-object", "--stdin-paths"]);
        // If git gives up half way, the remaining files count as different, which is safe.
        let output = process::run(&mut command, &lines, self.cancel)?;
        Ok(String::from_utf8_lossy(&output.stdout).lines().map(str::to_owned).collect())
    }

    /// Lets git write the blobs through an index of ours, so that its filters and line ends apply.
    fn check_out(&self, blobs: &[Blob], store: &Path) -> Result<Snapshot> {
        let mut snapshot = Snapshot::new();
        if blobs.is_empty() {
            return Ok(snapshot);
        }
        let files = store.join("files");
        let prefix = format!("--prefix={}/", files.display());
        let run = |args: &[&str], input: &[u8]| {
            let mut command = git::command(&self.repository.top, args);
            process::run(command.env("GIT_INDEX_FILE", store.join("index")), input, self.cancel)
        };
        let record = |blob: &Blob| [self.path_from_top(blob), vec![0]].concat();
        let staged = |blob: &Blob| {
            [format!("{} {}\t", blob.mode, blob.id).into_bytes(), record(blob)].concat()
        };
        let index: Vec<u8> = blobs.iter().flat_map(staged).collect();
        git::checked("update-index", run(&["update-index", "-z", "--index-info"], &index)?)?;
        let complete = run(&["checkout-index", "--all", &prefix], &[])?.status.success();

        let (folder, home) = (files.join(&self.repository.prefix), self.repository.folder());
        for blob in blobs {
            let file = folder.join(&blob.path);
            // One blob that a partial clone cannot fetch stops git, so the rest go one by one.
            if !complete && file.symlink_metadata().is_err() {
                run(&["checkout-index", "-z", &prefix, "--stdin"], &record(blob))?;
            }
            match Entry::read(&folder, &blob.path, &home).at(&file)? {
                Some(entry) => drop(snapshot.insert(blob.path.clone(), entry)),
                None => tracing::warn!("git lacks the old {}; it is left out", blob.path.display()),
            }
        }
        Ok(snapshot)
    }

    fn path_from_top(&self, blob: &Blob) -> Vec<u8> {
        let prefix = slashed(&self.repository.prefix);
        let separator = if prefix.is_empty() { "" } else { "/" };
        [prefix.as_bytes(), separator.as_bytes(), blob.path.as_os_str().as_encoded_bytes()].concat()
    }
}

/// A path in git's C-style quoting, which lets it hold any byte.
fn quoted_line(path: &[u8]) -> Vec<u8> {
    let mut line = vec![b'"'];
    for &byte in path {
        if byte.is_ascii_control() || byte == b'"' || byte == b'\\' {
            line.extend(format!("\\{byte:03o}").bytes());
        } else {
            line.push(byte);
        }
    }
    line.extend(b"\"\n");
    line
}
