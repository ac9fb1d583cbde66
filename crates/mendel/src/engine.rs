//! Starts what every job needs: the JDK, the cache, the workers and the project.
//! When it is dropped, whatever still runs in the background is ended.

use mendel_jvm::Workers;
use mendel_project::{Cache, Cancel, Jdk, Project, Settings};

use crate::exit::Error;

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
    pub fn start(settings: Settings, jobs: usize, cancel: &Cancel) -> Result<Engine, Error> {
        let jdk = Jdk::find()?;
        let cache = Cache::open()?;
        let workers = RunningWorkers::start(&jdk, &cache, jobs, cancel)?;
        let project = Project::open(settings, &cache, &jdk)?;
        Ok(Engine { workers, project, cache })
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
