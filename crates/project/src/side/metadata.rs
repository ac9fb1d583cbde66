//! Gives a copy a git repository of its own, for the plugins and tests that read one.
//! It borrows the user's objects, so it costs a few small files, and writes to it stay in it.

use std::fs;
use std::path::Path;

use crate::control::Cancel;
use crate::error::{At, Result};
use crate::process;
use crate::revision::git::{self, Repository};

const SHA1_HEX_DIGITS: usize = 40;

/// Makes `top/.git` a repository at `commit`, with the user's branches and tags.
pub fn write(top: &Path, repository: &Repository, commit: &str, cancel: &Cancel) -> Result<()> {
    let dir = top.join(".git");
    remove(top)?;
    for folder in ["objects/info", "refs/heads", "refs/tags"] {
        fs::create_dir_all(dir.join(folder)).at(&dir)?;
    }
    let is_current = repository.commit("HEAD").is_some_and(|head| head == commit);
    let branch = repository.ask(&["symbolic-ref", "--quiet", "HEAD"]).filter(|_| is_current);
    let head = branch.map_or_else(|| format!("{commit}\n"), |branch| format!("ref: {branch}\n"));
    let listing = ["for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/tags"];
    let config = if commit.len() == SHA1_HEX_DIGITS {
        "[core]\n\trepositoryformatversion = 0\n"
    } else {
        "[core]\n\trepositoryformatversion = 1\n[extensions]\n\tobjectformat = sha256\n"
    };
    let objects = repository.common_dir.join("objects");
    let files = [
        ("HEAD", head.into_bytes()),
        ("config", config.into()),
        ("packed-refs", repository.read(&listing, cancel)?),
        ("objects/info/alternates", [objects.as_os_str().as_encoded_bytes(), b"\n"].concat()),
    ];
    for (name, content) in files {
        fs::write(dir.join(name), content).at(&dir)?;
    }
    if repository.is_shallow() {
        fs::copy(repository.common_dir.join("shallow"), dir.join("shallow")).at(&dir)?;
    }
    // Without an index the copy merely looks dirty, so a failure here is no reason to stop.
    process::run(&mut git::command(top, &["--git-dir=.git", "read-tree", commit]), &[], cancel)?;
    Ok(())
}

pub fn remove(top: &Path) -> Result<()> {
    let dir = top.join(".git");
    if dir.exists() { fs::remove_dir_all(&dir).at(&dir) } else { Ok(()) }
}
