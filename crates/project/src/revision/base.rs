//! Decides what the new side is compared with: what the user named, or a sensible commit.
//! A choice that Mendel made carries its reason.

use std::path::{Path, PathBuf};

use super::git::Repository;
use super::history::History;
use crate::error::{ProjectError, Result};
use crate::platform::real_path;

const SHORT_ID: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Base {
    /// A value for `--base` that names it.
    pub label: String,
    /// The reason, if Mendel picked it.
    pub why: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Origin {
    Commit(String),
    Folder(PathBuf),
}

/// What `name` stands for. A name that is both a revision and a folder is the revision; `./name`
/// is always the folder.
pub fn named(name: &str, dir: &Path, repository: Option<&Repository>) -> Option<Origin> {
    let commit = repository.and_then(|repository| repository.commit(name)).map(Origin::Commit);
    let folder =
        || real_path(&dir.join(name)).ok().filter(|path| path.is_dir() && !name.is_empty());
    commit.or_else(|| folder().map(Origin::Folder))
}

/// Why `name` stands for nothing.
pub fn unknown(name: &str, repository: Option<&Repository>) -> ProjectError {
    match repository {
        Some(repository) if repository.is_shallow() => {
            ProjectError::ShallowClone { revision: name.to_owned() }
        }
        _ => ProjectError::NoSuchBase { base: name.to_owned() },
    }
}

/// The id of a commit at one end of a range.
pub fn commit(name: &str, repository: &Repository) -> Result<String> {
    repository.commit(name).ok_or_else(|| match unknown(name, Some(repository)) {
        ProjectError::NoSuchBase { base } => ProjectError::NoSuchCommit { revision: base },
        other => other,
    })
}

/// The last commit that both revisions have.
pub fn merge_base(left: &str, right: &str, repository: &Repository) -> Result<(Base, Origin)> {
    let (left_id, right_id) = (commit(left, repository)?, commit(right, repository)?);
    match repository.ask(&["merge-base", &left_id, &right_id]) {
        Some(fork) => {
            let (label, why) = (short(&fork), Some(format!("{right} left {left} there")));
            Ok((Base { label, why }, Origin::Commit(fork)))
        }
        None if repository.is_shallow() => {
            Err(unknown(&format!("{left}...{right}"), Some(repository)))
        }
        None => Err(ProjectError::NoMergeBase { left: left.into(), right: right.into() }),
    }
}

/// The base of a commit for which the user named none.
pub fn parent(head: &str, repository: &Repository) -> Result<(Base, Origin)> {
    let label = format!("{head}~1");
    let origin = Origin::Commit(commit(&label, repository)?);
    Ok((Base { label, why: Some(format!("it is the commit before {head}")) }, origin))
}

fn short(commit: &str) -> String {
    commit.chars().take(SHORT_ID).collect()
}

/// Picks a commit. `affects_main` tells main code and build files from the rest.
pub fn pick(history: &History, affects_main: impl Fn(&Path) -> bool) -> Result<(Base, Origin)> {
    let repository = history.repository;
    let picked = |label: &str, why: &str, commit| {
        Ok((Base { label: label.to_owned(), why: Some(why.to_owned()) }, Origin::Commit(commit)))
    };
    let holds_project = |commit: &String| repository.ask(&["ls-tree", commit]).is_some();
    let head = repository.commit("HEAD").filter(holds_project);
    let head = head.ok_or_else(|| ProjectError::NoHistory { root: repository.folder() })?;
    let changes = history.changes_since(&head)?;
    if changes.iter().any(|path| affects_main(path)) {
        return picked("HEAD", "main code or a build file has uncommitted changes", head);
    }
    let fork = fork_point(repository).filter(|(_, fork)| *fork != head && holds_project(fork));
    if let Some((branch, fork)) = fork {
        return picked(&short(&fork), &format!("this branch left {branch} there"), fork);
    }
    match repository.commit("HEAD~1").filter(holds_project) {
        Some(parent) => picked("HEAD~1", "main code has no uncommitted changes", parent),
        None if repository.is_shallow() => Err(unknown("HEAD~1", Some(repository))),
        None if changes.is_empty() => Err(ProjectError::NothingToCompare),
        None => picked("HEAD", "it is the project's only commit", head),
    }
}

/// The default branch, and the last commit that HEAD shares with it; `None` on that branch itself.
fn fork_point(repository: &Repository) -> Option<(String, String)> {
    let remote_default = repository.ask(&["symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"]);
    let remote_default =
        remote_default.as_deref().and_then(|name| name.strip_prefix("refs/remotes/origin/"));
    let configured = repository.ask(&["config", "init.defaultBranch"]);
    let mut names =
        [remote_default, configured.as_deref(), Some("main"), Some("master")].into_iter().flatten();
    let (branch, tips) = names.find_map(|name| {
        // Either of the local and the remote branch may lag behind the other.
        let refs = [format!("refs/heads/{name}"), format!("refs/remotes/origin/{name}")];
        let tips: Vec<String> = refs.iter().filter_map(|name| repository.commit(name)).collect();
        (!tips.is_empty()).then_some((name, tips))
    })?;
    if repository.ask(&["symbolic-ref", "--quiet", "HEAD"]) == Some(format!("refs/heads/{branch}"))
    {
        return None;
    }
    let args: Vec<&str> =
        ["merge-base", "HEAD"].into_iter().chain(tips.iter().map(String::as_str)).collect();
    Some((branch.to_owned(), repository.ask(&args)?))
}
