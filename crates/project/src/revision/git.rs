//! Questions to the user's own git about the repository that holds a folder.
//! Only plumbing is used, since some porcelain rewrites the index as it reads.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use crate::control::Cancel;
use crate::error::{ProjectError, Result};
use crate::platform::{path_from_bytes, real_path};
use crate::process;

/// Set while a git hook runs; they would tie every command to the hook's repository.
const HOOK_VARIABLES: [&str; 6] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
];

#[derive(Clone, Debug)]
pub struct Repository {
    pub top: PathBuf,
    /// The folder that was asked about, relative to `top`.
    pub prefix: PathBuf,
    /// Where objects and refs are, also for a linked work tree.
    pub common_dir: PathBuf,
}

impl Repository {
    /// The repository around `folder`; `None` if there is none, or no git.
    pub fn around(folder: &Path) -> Result<Option<Self>> {
        if !is_installed() {
            return Ok(None);
        }
        let mut command = command(folder, &["rev-parse", "--show-toplevel", "--git-common-dir"]);
        let output = process::run(command.env("LC_ALL", "C"), &[], &Cancel::default())?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        if complaint.contains("not a git repository")
            || complaint.contains("must be run in a work tree")
        {
            return Ok(None);
        }
        let answer = checked("rev-parse", output)?;
        let mut paths = answer
            .split(|&byte| byte == b'\n')
            .map(|line| real_path(&folder.join(path_from_bytes(line))));
        let (Some(Ok(top)), Some(Ok(common_dir))) = (paths.next(), paths.next()) else {
            return Ok(None);
        };
        let prefix = folder.strip_prefix(&top).ok().map(Path::to_owned);
        Ok(prefix.map(|prefix| Self { top, prefix, common_dir }))
    }

    pub fn folder(&self) -> PathBuf {
        self.top.components().chain(self.prefix.components()).collect()
    }

    /// What a command prints when run in the folder. A failure is an error.
    pub fn read(&self, args: &[&str], cancel: &Cancel) -> Result<Vec<u8>> {
        let output = process::run(&mut command(&self.folder(), args), &[], cancel)?;
        checked(&args.join(" "), output)
    }

    /// The answer of a quick command whose failure means "none".
    pub fn ask(&self, args: &[&str]) -> Option<String> {
        let answer = self.read(args, &Cancel::default()).ok()?;
        Some(String::from_utf8_lossy(&answer).trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// The full id of the commit that `revision` names.
    pub fn commit(&self, revision: &str) -> Option<String> {
        if revision.starts_with('-') {
            return None;
        }
        // Two steps, since a suffix would become part of a search such as `:/fix`.
        let object = self.ask(&["rev-parse", "--verify", "--quiet", revision])?;
        let commit =
            self.ask(&["rev-parse", "--verify", "--quiet", &format!("{object}^{{commit}}")])?;
        Some(commit).filter(|id| !id.starts_with('^'))
    }

    pub fn is_shallow(&self) -> bool {
        self.common_dir.join("shallow").is_file()
    }

    /// The paths that `git ls-files` lists with these options, relative to the folder.
    pub fn files(&self, options: &[&str], cancel: &Cancel) -> Result<Vec<PathBuf>> {
        let listing = self.read(&[&["ls-files", "-z"], options].concat(), cancel)?;
        Ok(records(&listing).map(path_from_bytes).collect())
    }
}

pub fn is_installed() -> bool {
    which::which("git").is_ok()
}

/// A git command that takes no locks, runs no hooks and asks no questions.
pub fn command(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new("git");
    forget_hook_variables(&mut command);
    command.current_dir(folder).env("GIT_OPTIONAL_LOCKS", "0").env("GIT_TERMINAL_PROMPT", "0");
    for setting in ["core.hooksPath=/dev/null", "core.splitIndex=false", "core.fsmonitor="] {
        command.args(["-c", setting]);
    }
    command.args(args);
    command
}

pub fn forget_hook_variables(command: &mut Command) {
    for name in HOOK_VARIABLES {
        command.env_remove(name);
    }
}

pub fn checked(command: &str, output: Output) -> Result<Vec<u8>> {
    if output.status.success() {
        return Ok(output.stdout);
    }
    let message = String::from_utf8_lossy(&output.stderr).trim().to_owned();
    Err(ProjectError::Git { command: command.to_owned(), message })
}

/// The records of a listing made with `-z`.
pub fn records(listing: &[u8]) -> impl Iterator<Item = &[u8]> {
    listing.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}
