//! A repository that borrows the objects of the user's and holds the states of one replay.
//! Its commits are put together from listings, without the files whose contents history lacks.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use mendel_project::slashed;

use super::git::Git;
use super::pairs::Pair;
use crate::bench::repair::Arguments;

/// Each file's mode, type and hash, as `git ls-tree` prints them.
type Listing = BTreeMap<PathBuf, String>;

pub struct Scratch {
    git: Git,
}

/// The commits of one replay.
pub struct Stage {
    /// The project's folder in the scratch work tree.
    pub dir: PathBuf,
    pub old: String,
    /// The new revision with the old one's tests.
    pub broken: String,
    pub new: String,
}

impl Scratch {
    pub fn create(source: &Path, folder: PathBuf) -> Result<Self> {
        let source = Git(source.to_owned());
        let objects =
            source.run(&["rev-parse", "--path-format=absolute", "--git-path", "objects"])?;
        let format = source.run(&["rev-parse", "--show-object-format"])?;
        fs::create_dir_all(&folder)?;
        let git = Git(folder);
        git.run(&["init", "--quiet", "--template=", "--object-format", &format])?;
        fs::write(git.0.join(".git/objects/info/alternates"), objects + "\n")?;
        for (key, value) in [
            ("user.name", "bench"),
            ("user.email", "bench@example.invalid"),
            ("core.hooksPath", ".git/hooks"),
        ] {
            git.run(&["config", key, value])?;
        }
        Ok(Self { git })
    }

    pub fn stage(&self, pair: &Pair, arguments: &Arguments) -> Result<Stage> {
        let old_dir = self.git.first_folder(&pair.old.commit, &arguments.dir);
        let dir = self.git.first_folder(&pair.new.commit, &arguments.dir);
        let (mut old, new) = (self.listing(&pair.old.commit)?, self.listing(&pair.new.commit)?);
        if old_dir != dir {
            let moved = |(path, entry): (PathBuf, String)| {
                Some((dir.join(path.strip_prefix(&old_dir).ok()?), entry))
            };
            old = old.into_iter().filter_map(moved).collect();
        }
        let is_test =
            |path: &Path| path.strip_prefix(&dir).is_ok_and(|path| arguments.is_test(path));
        let mut broken = new.clone();
        broken.retain(|path, _| !is_test(path));
        broken.extend(old.clone().into_iter().filter(|(path, _)| is_test(path)));

        let old = self.commit(&old, &[])?;
        let (broken, new) =
            (self.commit(&broken, &["-p", &old])?, self.commit(&new, &["-p", &old])?);
        Ok(Stage { dir: self.git.0.join(dir), old, broken, new })
    }

    /// Leaves nothing else in the work tree.
    pub fn check_out(&self, commit: &str) -> Result<()> {
        self.git.run(&["reset", "--quiet", "--hard", commit])?;
        self.git.run(&["clean", "--quiet", "-ffdx"]).map(drop)
    }

    fn listing(&self, commit: &str) -> Result<Listing> {
        let text = self.git.run(&["ls-tree", "-r", "-z", commit])?;
        let hash = |entry: &str| entry.rsplit(' ').next().unwrap_or_default().to_owned();
        let files = || text.split('\0').filter_map(|line| line.split_once('\t'));
        let hashes: String = files().map(|(entry, _)| hash(entry) + "\n").collect();
        let answers = self.git.feed(&["cat-file", "--batch-check"], &hashes)?;
        let missing: HashSet<&str> =
            answers.lines().filter_map(|line| line.strip_suffix(" missing")).collect();
        let present = files().filter(|(entry, _)| !missing.contains(hash(entry).as_str()));
        Ok(present.map(|(entry, path)| (path.into(), entry.to_owned())).collect())
    }

    fn commit(&self, files: &Listing, parents: &[&str]) -> Result<String> {
        let line = |(path, entry): (&PathBuf, &String)| format!("{entry}\t{}\0", slashed(path));
        self.git.run(&["read-tree", "--empty"])?;
        let lines: String = files.iter().map(line).collect();
        self.git.feed(&["update-index", "-z", "--index-info"], &lines)?;
        let tree = self.git.run(&["write-tree"])?;
        self.git.run(&[&["commit-tree", "--no-gpg-sign", "-m", "Replay", &tree], parents].concat())
    }
}
