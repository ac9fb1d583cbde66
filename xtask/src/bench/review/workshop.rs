//! Two copies of one revision, and what it takes to review the one against the other.

use std::path::PathBuf;

use anyhow::Result;
use mendel_jvm::Workers;
use mendel_project::{Build, Cache, Cancel, Jdk, Progress, Project};
use mendel_review::{Job, Options, ReviewError};
use tempfile::TempDir;

use super::arguments::Subject;
use crate::bench::history::export;
use crate::bench::suite;

pub struct Workshop<'a> {
    subject: &'a Subject,
    pub folder: PathBuf,
    /// The project in the copy that stands for the new side.
    pub dir: PathBuf,
    pub cache: Cache,
    pub workers: Workers,
    _temporary: TempDir,
}

impl<'a> Workshop<'a> {
    pub fn open(subject: &'a Subject) -> Result<Self> {
        let temporary = tempfile::tempdir()?;
        let folder = subject.folder(&temporary)?;
        let cache = Cache::at(&folder.join("cache"))?;
        let workers = Workers::new(Jdk::find()?, cache.clone(), Cancel::default(), 1)?;
        for copy in ["base", "copy"] {
            export(&subject.repository, &subject.revision, &folder.join(copy))?;
        }
        Ok(Self {
            subject,
            dir: folder.join("copy").join(&subject.dir),
            folder,
            cache,
            workers,
            _temporary: temporary,
        })
    }

    /// It is spoiled by the next job, which puts probes into its classes.
    pub fn build(&self) -> Result<Build> {
        suite::build(&self.dir, &self.subject.layout, &self.cache, &self.workers)
    }

    pub fn run<T>(
        &self,
        options: Options,
        progress: &dyn Progress,
        work: fn(&Job) -> Result<T, ReviewError>,
    ) -> Result<T> {
        let base = self.folder.join("base").join(&self.subject.dir);
        let settings = self.subject.layout.settings(&self.dir, base.to_str())?;
        let project = &Project::open(settings, &self.cache, self.workers.jdk())?;
        Ok(work(&Job {
            project,
            workers: &self.workers,
            cache: &self.cache,
            options,
            progress,
            cancel: &Cancel::default(),
        })?)
    }
}
