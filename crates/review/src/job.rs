//! A review from start to end: build, observe, confirm, and put the result together.

use std::time::Duration;

use mendel_jvm::Workers;
use mendel_project::{Cache, Cancel, Progress, Project, Shard};

use crate::assemble::assemble;
use crate::builds::Builds;
use crate::code::Catalog;
use crate::compare::Comparison;
use crate::error::{Result, ReviewError};
use crate::findings::Suppression;
use crate::lab::Lab;
use crate::observe::Survey;
use crate::result::Review;
use crate::scope::Scope;

/// The stage in which every test runs, and invariants are mined from it.
pub const STAGE_OF_MINING: &str = "Running the tests on both sides";

/// What a run is given. It starts no process and prints nothing by itself.
pub struct Job<'a> {
    pub project: &'a Project,
    pub workers: &'a Workers,
    pub cache: &'a Cache,
    pub options: Options,
    pub progress: &'a dyn Progress,
    pub cancel: &'a Cancel,
}

#[derive(Clone, Debug)]
pub struct Options {
    /// From 2 on, the two sides run at once.
    pub jobs: usize,
    /// Compares all tests, even those that run no changed code.
    pub everything: bool,
    pub test_time_limit: Duration,
    pub suppressions: Vec<Suppression>,
    /// Only the classes that fall to it are reported on.
    pub shard: Shard,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            jobs: 2,
            everything: false,
            test_time_limit: Duration::from_secs(60),
            suppressions: Vec::new(),
            shard: Shard::WHOLE,
        }
    }
}

pub fn review(job: &Job) -> Result<Review> {
    let result = run(job);
    // A killed worker shows as some other failure.
    if job.cancel.is_cancelled() { Err(ReviewError::Cancelled) } else { result }
}

fn run(job: &Job) -> Result<Review> {
    let builds = Builds::make(job)?;
    job.progress.stage("Finding the changed methods");
    let catalog = Catalog::new(builds.programs()?);
    let scope = Scope::of(job, &builds, &catalog)?;
    if scope.units.is_empty() && !scope.has_changed_code {
        let notes = vec!["The compiled code, its dependencies and the tests are the same on both sides, so no test was run.".to_owned()];
        return Ok(Review { notes, ..Review::default() });
    }
    let lab = Lab::prepare(job, &builds, &catalog, &scope)?;
    job.progress.stage(STAGE_OF_MINING);
    let survey = Survey::take(&lab)?;
    if survey.is_empty() && !builds.has_tests() {
        return Err(ReviewError::NoTests { root: job.project.root().into() });
    }
    job.progress.stage("Rerunning what differs");
    let comparison = Comparison::make(&lab, &survey)?;
    job.progress.stage("Comparing invariants");
    let mut review = assemble(&lab, &survey, &comparison);
    review.keep_share(job.options.shard);
    review.notes.extend(job.project.note_on_languages(job.cancel)?);
    Ok(review)
}
