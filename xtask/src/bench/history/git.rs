//! Runs the user's git in one repository.
//! A failure carries git's own words.

use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use mendel_project::slashed;

pub struct Git(pub PathBuf);

impl Git {
    /// The output without its final line break.
    pub fn run(&self, arguments: &[&str]) -> Result<String> {
        self.feed(arguments, "")
    }

    pub fn feed(&self, arguments: &[&str], input: &str) -> Result<String> {
        // A file, unlike a pipe, cannot fill up while git waits for its output to be read.
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let mut git = Command::new("git");
        git.arg("-C").arg(&self.0).args(arguments).stdin(stdin);
        // In a hook these would point every command at the user's repository.
        git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        let output = git.output().context("cannot start git; put it on the PATH")?;
        ensure!(
            output.status.success(),
            "`git {}` failed in {}: {}",
            arguments.join(" "),
            self.0.display(),
            String::from_utf8_lossy(&output.stderr).trim()
        );
        Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').to_owned())
    }

    pub fn commit(&self, revision: &str) -> Result<String> {
        self.run(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")])
            .with_context(|| format!("`{revision}` names no commit of {}", self.0.display()))
    }

    /// The first of `folders` that the commit has, or else its top level.
    pub fn first_folder(&self, commit: &str, folders: &[PathBuf]) -> PathBuf {
        let tidy = |folder: &PathBuf| folder.strip_prefix(".").unwrap_or(folder).iter().collect();
        let exists = |folder: &PathBuf| {
            let kind = self.run(&["cat-file", "-t", &format!("{commit}:{}", slashed(folder))]);
            kind.is_ok_and(|kind| kind == "tree")
        };
        folders.iter().map(tidy).find(exists).unwrap_or_default()
    }
}
