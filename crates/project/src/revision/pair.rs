//! The new side and its base, each read once, when it is first needed.
//! Later edits on disk do not change either, so a whole run sees one state.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::base::{self, Base, Origin};
use super::folder;
use super::git::{self, Repository};
use super::history::History;
use super::range;
use super::snapshot::{self, Snapshot};
use crate::control::Cancel;
use crate::error::{ProjectError, Result};
use crate::layout::Role;
use crate::paths::is_java;
use crate::side::place::{Place, Side};
use crate::tool::Tool;

#[derive(Debug)]
pub struct Revisions {
    pub tool: Tool,
    pub repository: Option<Repository>,
    /// The user's name for the base, and what it stands for, if anything.
    named_base: Option<(String, Option<Origin>)>,
    /// The user's name for the commit that is the new side, unless the working tree is.
    pub head: Option<String>,
    /// The folders inside the root that are no part of the project.
    left_out: Vec<PathBuf>,
    working: Lazy<Snapshot>,
    head_commit: Lazy<String>,
    head_files: Lazy<Snapshot>,
    base: Lazy<(Base, Origin)>,
    old: Lazy<Snapshot>,
}

impl Revisions {
    pub fn new(
        tool: Tool,
        base: Option<String>,
        head: Option<String>,
        dir: &Path,
        cache: &Path,
    ) -> Result<Self> {
        let root = tool.root();
        let repository = Repository::around(root)?;
        let named_base =
            base.map(|name| (name.clone(), base::named(&name, dir, repository.as_ref())));
        let mut left_out = vec![cache.to_owned()];
        if let Some((_, Some(Origin::Folder(folder)))) = &named_base {
            left_out.push(folder.clone());
        }
        left_out.retain(|folder| folder.starts_with(root) && folder != root);
        let (working, head_commit, head_files, base, old) = Default::default();
        Ok(Self {
            tool,
            repository,
            named_base,
            head,
            left_out,
            working,
            head_commit,
            head_files,
            base,
            old,
        })
    }

    pub fn working(&self, cancel: &Cancel) -> Result<&Snapshot> {
        self.working.get(|| {
            let root = self.tool.root();
            let mut files = folder::snapshot(root, &self.left_out, cancel)?;
            self.add_ignored_sources(&mut files, cancel)?;
            Ok(files)
        })
    }

    /// The commit that the new side is, or that the working tree is at.
    pub fn new_revision(&self) -> Result<&str> {
        let Some(head) = &self.head else { return Ok("HEAD") };
        Ok(self.head_commit.get(|| base::commit(head, self.git()?))?)
    }

    pub fn new_files(&self, place: &Place, cancel: &Cancel) -> Result<&Snapshot> {
        let Some(head) = &self.head else { return self.working(cancel) };
        self.head_files.get(|| {
            let store = place.fresh_store(Side::New)?;
            let mut files = self.history(cancel)?.snapshot(self.new_revision()?, &store)?;
            let lacks_build = self.tool.build_file().is_some_and(|file| !files.contains_key(file));
            if files.is_empty() || lacks_build {
                let root = self.tool.root().to_owned();
                return Err(ProjectError::EmptyHead { head: head.clone(), root });
            }
            self.add_ignored_sources(&mut files, cancel)?;
            Ok(files)
        })
    }

    pub fn base(&self, cancel: &Cancel) -> Result<&(Base, Origin)> {
        self.base.get(|| match &self.named_base {
            None => match &self.head {
                Some(head) => base::parent(head, self.git()?),
                None => base::pick(&self.history(cancel)?, |path| {
                    matches!(self.tool.role(path), Role::Main | Role::BuildFile)
                }),
            },
            Some((name, Some(Origin::Folder(folder)))) if folder == self.tool.root() => {
                Err(ProjectError::BaseIsProject { base: name.clone() })
            }
            Some((name, Some(origin))) => {
                Ok((Base { label: name.clone(), why: None }, origin.clone()))
            }
            Some((name, None)) if name.starts_with("HEAD") && !self.has_history() => {
                Err(self.no_history())
            }
            Some((name, None)) => match range::ends(name, "...") {
                Some((left, right)) => base::merge_base(left, right, self.git()?),
                None => Err(base::unknown(name, self.repository.as_ref())),
            },
        })
    }

    pub fn old(&self, place: &Place, cancel: &Cancel) -> Result<&Snapshot> {
        self.old.get(|| {
            let (base, origin) = self.base(cancel)?;
            let mut files = match origin {
                Origin::Commit(commit) => {
                    self.history(cancel)?.snapshot(commit, &place.fresh_store(Side::Old)?)?
                }
                Origin::Folder(folder) => {
                    folder::snapshot(&self.project_in(folder), &self.left_out_of(folder), cancel)?
                }
            };
            let new = self.new_files(place, cancel)?;
            let has = |files: &Snapshot, role| {
                files.keys().any(|path| is_java(path) && self.tool.role(path) == role)
            };
            let is_folder = matches!(origin, Origin::Folder(_));
            if files.is_empty() || is_folder && has(new, Role::Main) && !has(&files, Role::Main) {
                return Err(ProjectError::EmptyBase {
                    base: base.label.clone(),
                    root: self.tool.root().to_owned(),
                });
            }
            // A folder is often no more than the old main code; the rest is then taken as unchanged.
            let lacks_tests = is_folder && !has(&files, Role::Test);
            let lacks_build =
                self.tool.build_file().map_or(is_folder, |file| !files.contains_key(file));
            for (path, entry) in new {
                let borrowed = match self.tool.role(path) {
                    Role::Main => false,
                    Role::Test => lacks_tests,
                    Role::BuildFile | Role::Other => lacks_build,
                };
                if borrowed {
                    files.entry(path.clone()).or_insert_with(|| entry.clone());
                }
            }
            if !is_folder {
                self.add_ignored_sources(&mut files, cancel)?;
            }
            Ok(files)
        })
    }

    /// A source folder that the user named counts even if git ignores it, as it does generated code.
    fn add_ignored_sources(&self, files: &mut Snapshot, cancel: &Cancel) -> Result<()> {
        let (Tool::Plain(plain), Some(repository)) = (&self.tool, &self.repository) else {
            return Ok(());
        };
        for sources in plain.source_folders() {
            let is_ignored =
                || repository.ask(&["check-ignore", "--", &sources.to_string_lossy()]).is_some();
            if snapshot::under(files, sources).next().is_none()
                && plain.root().join(sources).is_dir()
                && is_ignored()
            {
                files.extend(folder::subfolder_snapshot(plain.root(), sources, cancel)?);
            }
        }
        Ok(())
    }

    /// The base may be a checkout of the whole repository, of which the project is one folder.
    fn project_in(&self, folder: &Path) -> PathBuf {
        let inside = self
            .repository
            .as_ref()
            .map(|repository| crate::paths::normalize(&folder.join(&repository.prefix)));
        inside
            .filter(|inside| inside.is_dir() && inside != self.tool.root())
            .unwrap_or_else(|| folder.to_owned())
    }

    /// The project may in turn lie inside the base folder.
    fn left_out_of(&self, folder: &Path) -> Vec<PathBuf> {
        Some(self.tool.root().to_owned())
            .filter(|root| root.starts_with(folder))
            .into_iter()
            .collect()
    }

    fn history<'a>(&'a self, cancel: &'a Cancel) -> Result<History<'a>> {
        let repository = self.git()?;
        Ok(History { repository, working: self.working(cancel)?, left_out: &self.left_out, cancel })
    }

    fn git(&self) -> Result<&Repository> {
        self.repository.as_ref().ok_or_else(|| self.no_history())
    }

    fn has_history(&self) -> bool {
        self.repository.as_ref().is_some_and(|repository| repository.commit("HEAD").is_some())
    }

    fn no_history(&self) -> ProjectError {
        if git::is_installed() {
            ProjectError::NoHistory { root: self.tool.root().to_owned() }
        } else {
            ProjectError::NoGit
        }
    }
}

/// A value that is computed by one thread at a time until that succeeds.
#[derive(Debug)]
struct Lazy<T> {
    value: OnceLock<T>,
    computing: Mutex<()>,
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self { value: OnceLock::new(), computing: Mutex::default() }
    }
}

impl<T> Lazy<T> {
    fn get(&self, compute: impl FnOnce() -> Result<T>) -> Result<&T> {
        let _turn = self.computing.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = self.value.get() {
            return Ok(value);
        }
        let value = compute()?;
        Ok(self.value.get_or_init(|| value))
    }
}
