//! What every kind of run is given.

use mendel_jvm::Workers;
use mendel_project::{Cache, Cancel, Progress, Project};

/// With these, a run starts no process and prints nothing by itself.
pub struct Job<'a, Options> {
    pub project: &'a Project,
    pub workers: &'a Workers,
    pub cache: &'a Cache,
    pub options: Options,
    pub progress: &'a dyn Progress,
    pub cancel: &'a Cancel,
}

impl<'a, Options> Job<'a, Options> {
    /// A run of another kind, as part of this one.
    pub fn with<Other>(&self, options: Other) -> Job<'a, Other> {
        let Self { project, workers, cache, progress, cancel, .. } = *self;
        Job { project, workers, cache, options, progress, cancel }
    }
}
