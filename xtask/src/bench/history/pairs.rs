//! Turns the command line's revisions and ranges into pairs of commits.
//! It reads trees but no file contents, which a history may lack.

use std::path::Path;

use anyhow::{Context, Result};
use mendel_java::patch::is_java;

use super::git::Git;
use crate::bench::repair::Arguments;

pub struct Pair {
    pub old: Revision,
    pub new: Revision,
}

pub struct Revision {
    /// As the user named it, or a short hash.
    pub label: String,
    pub commit: String,
}

pub fn pairs(arguments: &Arguments) -> Result<Vec<Pair>> {
    let git = Git(arguments.repository.clone());
    let named = |label: &String| -> Result<Revision> {
        Ok(Revision { label: label.clone(), commit: git.commit(label)? })
    };
    let mut pairs = Vec::new();
    let mut words = arguments.revisions.iter();
    while let Some(word) = words.next() {
        if word.contains("..") {
            pairs.extend(commits_in(&git, word, arguments)?);
        } else {
            let new = words.next().with_context(|| {
                format!("`{word}` has no partner; give pairs as OLD NEW, or a range as A..B")
            })?;
            pairs.push(Pair { old: named(word)?, new: named(new)? });
        }
    }
    Ok(pairs)
}

/// Oldest first.
fn commits_in(git: &Git, range: &str, arguments: &Arguments) -> Result<Vec<Pair>> {
    let hashed = |commit: &str| Revision { label: commit[..10].into(), commit: commit.into() };
    let listing =
        git.run(&["rev-list", "--first-parent", "--parents", "--end-of-options", range, "--"])?;
    let mut pairs = Vec::new();
    for line in listing.lines() {
        if arguments.limit.is_some_and(|limit| pairs.len() >= limit) {
            break;
        }
        if let [new, old, ..] = line.split(' ').collect::<Vec<_>>()[..]
            && changes_code_and_tests(git, old, new, arguments)?
        {
            pairs.push(Pair { old: hashed(old), new: hashed(new) });
        }
    }
    pairs.reverse();
    Ok(pairs)
}

fn changes_code_and_tests(git: &Git, old: &str, new: &str, arguments: &Arguments) -> Result<bool> {
    let listing = git.run(&["diff-tree", "-r", "-z", "--no-renames", "--name-status", old, new])?;
    let dir = git.first_folder(new, &arguments.dir);
    let (mut code, mut tests) = (false, false);
    for change in listing.split('\0').collect::<Vec<_>>().chunks_exact(2) {
        let Ok(path) = Path::new(change[1]).strip_prefix(&dir) else { continue };
        if arguments.is_test(path) {
            tests |= change[0] != "A";
        } else {
            code |= is_java(path);
        }
    }
    Ok(code && tests)
}
