//! A review from start to end: build, observe, confirm, and put the result together.

use std::time::Duration;

use mendel_java::assertions::Table;
use mendel_jvm::TestId;
use mendel_project::Shard;

use crate::assemble::{Impact, assemble};
use crate::builds::Builds;
use crate::code::{Catalog, Outlines};
use crate::compare::Comparison;
use crate::error::{Result, ReviewError};
use crate::findings::{Suppression, findings};
use crate::inputs;
use crate::lab::Lab;
use crate::observe::Survey;
use crate::result::Review;
use crate::scope::Scope;
use crate::weakening::{Weakenings, weakened_tests};

/// The stage in which every test runs, and invariants are mined from it.
pub const STAGE_OF_MINING: &str = "Running the tests on both sides";

/// The stage with which the generator's work begins.
pub const STAGE_OF_SEARCH: &str = "Preparing the search";

/// For one changed class, unless the user names another.
pub const SEARCH_BUDGET: Duration = Duration::from_secs(15);

pub type Job<'a> = mendel_suite::Job<'a, Options>;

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
    /// If there are any, no other tests run, and their edits are not looked at.
    pub only: Vec<TestId>,
    /// How often a difference must show again after the first two rounds. By default, a toss of a
    /// coin passes for one once in 8,000 times.
    pub further_rounds: usize,
    /// Whether to compare nothing but the edited tests with their old selves.
    pub only_test_edits: bool,
    pub table: Table,
    /// For trying small faults on the edited tests of one module.
    pub fault_budget: Duration,
    /// If present, the generator looks for inputs on which the sides differ.
    pub generating: Option<mendel_generate::Options>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            jobs: 2,
            everything: false,
            test_time_limit: Duration::from_secs(60),
            suppressions: Vec::new(),
            shard: Shard::WHOLE,
            only: Vec::new(),
            further_rounds: 5,
            only_test_edits: false,
            table: Table::default(),
            fault_budget: Duration::from_secs(30),
            generating: None,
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
    let mut scope = Scope::of(job, &builds, &catalog)?;
    if scope.units.is_empty() && !scope.has_changed_code {
        let notes = vec!["The compiled code, its dependencies and the tests are the same on both sides, so no test was run.".to_owned()];
        return Ok(Review { notes, ..Review::default() });
    }
    let mut weakenings = Weakenings::default();
    if job.options.only.is_empty() {
        weakenings = weakened_tests(job, &builds, &catalog)?;
    }
    if job.options.only_test_edits {
        scope.units.clear();
    }
    let lab = Lab::prepare(job, &builds, &catalog, &scope)?;
    let announce = |stage| {
        if !job.options.only_test_edits {
            job.progress.stage(stage);
        }
    };
    announce(STAGE_OF_MINING);
    let survey = Survey::take(&lab)?;
    if survey.is_empty() && !builds.has_tests() {
        return Err(ReviewError::NoTests { root: job.project.root().into() });
    }
    announce("Rerunning what differs");
    let comparison = Comparison::make(&lab, &survey)?;
    announce("Comparing invariants");
    let (impact, outlines) = (Impact::new(&lab, &survey, &comparison), Outlines::default());
    let mut found =
        if job.options.only_test_edits { Vec::new() } else { findings(&impact, &outlines) };
    let searched = job
        .options
        .generating
        .as_ref()
        .map(|it| inputs::search(&impact, &outlines, it, &mut found));
    let (offers, notes) = searched.transpose()?.unwrap_or_default();
    found.extend(weakenings.found);
    let mut review =
        Review { offers, tests_edited: weakenings.edited, ..assemble(&impact, &outlines, found) };
    review.notes.extend(notes);
    review.notes.extend((weakenings.unsettled > 0).then(|| {
        format!("The time for small faults ran out before it was clear whether {} of the edited tests are weaker.", weakenings.unsettled)
    }));
    review.keep_share(job.options.shard);
    review.notes.extend(job.project.note_on_languages(job.cancel)?);
    Ok(review)
}
