//! Two copies of one revision, and what it takes to review the one against the other.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use mendel_jvm::{RunRequest, Runner, RunnerSpec, Selector, TestResult, Workers};
use mendel_project::{Build, Cache, Cancel, Module, Progress, Project};
use mendel_review::{Job, Options, ReviewError, SEARCH_BUDGET};
use mendel_suite::Side;
use tempfile::TempDir;

use crate::bench::history::{Git, export};
use crate::bench::subject::Subject;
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

/// Those of `review --generate`.
pub fn generating() -> Options {
    let search = mendel_generate::Options { budget: SEARCH_BUDGET, ..Default::default() };
    Options { generating: Some(search), ..Options::default() }
}

impl<'a> Workshop<'a> {
    pub fn open(subject: &'a Subject) -> Result<Self> {
        let temporary = tempfile::tempdir()?;
        let folder = subject.folder(&temporary)?;
        let cache = Cache::at(&folder.join("cache"))?;
        let workers = suite::workers(&cache, 1)?;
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

    /// Makes the two copies those of other commits.
    pub fn check_out(&self, base: &str, head: &str) -> Result<()> {
        export(&self.subject.repository, base, &self.folder.join("base"))?;
        export(&self.subject.repository, head, &self.folder.join("copy"))
    }

    /// The latest commits that modify a Java file under `src/main` or `src/test`, newest first.
    pub fn commits_in(&self, kind: &str) -> Result<Vec<String>> {
        let Subject { repository, revision, dir, .. } = self.subject;
        let files = format!(":(glob)**/src/{kind}/**/*.java");
        let log = [
            "log",
            "--first-parent",
            "--diff-filter=MD",
            "--no-renames",
            "--no-patch",
            "--format=%H",
            "-n2000",
            revision,
            "--",
            &files,
        ];
        Ok(Git(repository.join(dir)).run(&log)?.lines().map(String::from).collect())
    }

    /// The new copy, and the position of its first module that has main code and tests.
    pub fn side(&self) -> Result<(Side, usize)> {
        let side = Side::build(&self.workers, self.build()?)?;
        let module =
            side.build.modules.iter().position(|it| !it.main.is_empty() && it.test.is_some());
        Ok((side, module.context("no module has main code and tests")?))
    }

    /// Runs tests as the build would.
    pub fn test(
        &self,
        module: &Module,
        selectors: Vec<Selector>,
    ) -> Result<(Vec<TestResult>, Runner)> {
        let mut runner = self
            .workers
            .runner(&RunnerSpec { run: module.test_run.clone(), reloaded: Vec::new() })?;
        let (time_limit, time_limit_after_hang) = (Duration::from_secs(30), Duration::from_secs(5));
        let request = RunRequest {
            classpath: Vec::new(),
            selectors,
            time_limit,
            time_limit_after_hang,
            watch: Default::default(),
        };
        Ok((runner.run(&request, &mut |_| {})?, runner))
    }

    /// The build names its files from its root, which is above `dir` if that is one of its modules.
    pub fn root(&self) -> Result<PathBuf> {
        let settings = self.subject.layout.settings(&self.dir, None)?;
        Ok(Project::open(settings, &self.cache, self.workers.jdk())?.root().to_owned())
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
