//! Starts what every job needs: the JDK, the cache, the workers and the project.
//! When it is dropped, whatever still runs in the background is ended.

use std::env;

use mendel_jvm::Workers;
use mendel_project::{Cache, Cancel, Jdk, Project, Z3};
use mendel_report::Paths;

use crate::exit::Error;
use crate::options::Options;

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
        let jdk = Jdk::find()?;
        let cache = Cache::open()?;
        let workers = RunningWorkers::start(&jdk, &cache, options.jobs, cancel)?;
        let project = Project::open(options.settings.clone(), &cache, &jdk)?;
        Ok(Engine { workers, project, cache })
    }

    /// `None` if none is named or installed.
    pub fn z3(&self, options: &Options) -> Result<Option<Z3>, Error> {
        Ok(Z3::optional(options.z3.as_deref(), &self.cache, &self.workers.cancel)?)
    }

    pub fn paths(&self) -> Paths {
        let current = env::current_dir().unwrap_or_default();
        Paths { root: self.project.root().to_owned(), current }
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
