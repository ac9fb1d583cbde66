//! Starts what every job needs: the JDK, the cache, the workers and the project.
//! When it is dropped, whatever still runs in the background is ended.

use std::env;
use std::path::Path;

use mendel_jvm::Workers;
use mendel_project::{Cache, Cancel, Jdk, Project, Z3};
use mendel_report::Paths;

use crate::exit::Error;
use crate::options::Options;
use crate::{console, interrupt};

pub struct Engine {
    pub workers: RunningWorkers,
    pub project: Project,
    pub cache: Cache,
}

/// Cancels on drop, so that an early error leaves no warm-up running.
pub struct RunningWorkers {
    pub pool: Workers,
    cancel: Cancel,
}

impl Engine {
    pub fn start(options: &Options, cancel: &Cancel) -> Result<Engine, Error> {
        let (mut project, cache) = open(options)?;
        let jdk = project.adopt_toolchain(&interrupt::listen())?;
        let workers = RunningWorkers::start(jdk, &cache, options.jobs, cancel)?;
        Ok(Engine { workers, project, cache })
    }

    /// `None` if none is named or installed.
    pub fn z3(&self, options: &Options) -> Result<Option<Z3>, Error> {
        Ok(Z3::optional(options.z3.as_deref(), &self.cache, &self.workers.cancel)?)
    }
}

/// The project without workers.
pub fn open(options: &Options) -> Result<(Project, Cache), Error> {
    let (jdk, cache) = (Jdk::find()?, Cache::open()?);
    Ok((Project::open(options.settings.clone(), &cache, &jdk)?, cache))
}

pub fn paths(project: &Project) -> Paths {
    Paths { root: project.root().to_owned(), current: env::current_dir().unwrap_or_default() }
}

/// Applies the project's formatter, if one is set. Its failure costs only the formatting.
pub fn format(options: &Options, project: &Project, files: &mut [(&Path, &mut Vec<u8>)]) {
    if let Some(command) = options.formatter.as_ref().filter(|_| !files.is_empty())
        && let Err(error) = project.format(command, files, &Cancel::default())
    {
        console::warning(format!("the tests are written unformatted, since {error}"));
    }
}

impl RunningWorkers {
    pub fn start(jdk: &Jdk, cache: &Cache, jobs: usize, cancel: &Cancel) -> Result<Self, Error> {
        let pool = Workers::new(jdk.clone(), cache.clone(), cancel.clone(), jobs)?;
        pool.warm_up();
        Ok(RunningWorkers { pool, cancel: cancel.clone() })
    }
}

impl Drop for RunningWorkers {
    fn drop(&mut self) {
        self.cancel.cancel();
        // This waits until the warm-up has ended its JVM, which would otherwise outlive Mendel.
        let _ = self.pool.probe_runtime();
    }
}
