//! The base revision. It is built only once a test has failed, beside the rest of the suite's run.

use std::cell::{OnceCell, RefCell};
use std::thread::{Scope, ScopedJoinHandle};

use mendel_project::Module;

use crate::error::{RepairError, Result};
use crate::job::Job;
use crate::lab::{Lab, Side, Version};

pub struct OldSide<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    job: &'env Job<'env>,
    new: &'env Side,
    building: RefCell<Option<ScopedJoinHandle<'scope, Result<Side>>>>,
    built: OnceCell<Side>,
}

impl<'scope, 'env> OldSide<'scope, 'env> {
    pub fn new(scope: &'scope Scope<'scope, 'env>, job: &'env Job<'env>, new: &'env Side) -> Self {
        Self { scope, job, new, building: RefCell::default(), built: OnceCell::new() }
    }

    /// Starts the build in the background, unless it has been started. `module` is the one of the new
    /// side that needs it.
    pub fn start(&self, module: &Module) {
        let (job, new) = (self.job, self.new);
        if self.built.get().is_none() {
            self.building.borrow_mut().get_or_insert_with(|| {
                let module = module.clone();
                self.scope.spawn(move || build(job, new, &module))
            });
        }
    }

    pub fn get(&self, module: &Module) -> Result<&Side> {
        self.start(module);
        if let Some(building) = self.building.take() {
            let side = building.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            return Ok(self.built.get_or_init(|| side));
        }
        self.built.get().ok_or(RepairError::Cancelled)
    }
}

fn build(job: &Job, new: &Side, first: &Module) -> Result<Side> {
    let built = job
        .project
        .old_side(&new.build, job.cancel)
        .map_err(RepairError::from)
        .and_then(|build| Ok(Side::build(job.workers, build)?));
    let side = built.map_err(|error| match error.is_cancellation() {
        true => error,
        false => RepairError::Base(Box::new(error)),
    })?;
    // The triage then finds these in the cache, and compiles those of later modules if it has to.
    let first = side.counterpart(new, first);
    for module in
        side.build.modules.iter().filter(|it| Some(*it) == first || side.build.lends_tests(it))
    {
        let lab = Lab::new(job, &side, module, side.read_tests(module)?);
        Version::compile(&lab, Default::default())?.install()?;
    }
    Ok(side)
}
