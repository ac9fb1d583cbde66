//! One run of the generator, from the names that the user gave to a result for each class.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use mendel_java::assertions::Table;
use mendel_java::names::simple_name;
use mendel_project::{Shard, Z3};
use mendel_suite::Side;

use crate::error::{GenerateError, Result};
use crate::finish;
use crate::help;
use crate::lab::Invokers;
use crate::obstacle::Explainer;
use crate::result::Generated;
use crate::search::{Fallback, Limits, Search};
use crate::subject::{Site, Subject, targets};

#[derive(Clone, Debug)]
pub struct Options {
    /// Classes and packages. None stands for all main code.
    pub targets: Vec<String>,
    /// For the search in one class. What a class does not use goes to the later ones.
    pub budget: Duration,
    pub seed: u64,
    /// Takes the place of the module's folder of test sources. Absolute.
    pub out: Option<PathBuf>,
    /// Whether to write tests also for what the project's own tests cover.
    pub ignores_existing: bool,
    /// How many JVMs run sequences.
    pub jobs: usize,
    pub z3: Option<Z3>,
    pub table: Table,
    pub help: help::Settings,
    /// Present if the obstacles are what is asked for, and not the tests.
    pub explaining: Option<Explaining>,
    /// Of the targets, only the classes that fall to it are searched.
    pub shard: Shard,
}

#[derive(Clone, Copy, Debug)]
pub struct Explaining {
    /// If not, what is explained is all that the project's own tests miss.
    pub searches: bool,
    /// If not, a branch counts as covered once the search has reached it.
    pub writes_tests: bool,
}

/// How many dead ends get a traced run where the tests are what is asked for.
const TRACED_FOR_TESTS: usize = 24;

impl Default for Options {
    fn default() -> Self {
        Self {
            targets: Vec::new(),
            budget: Duration::from_secs(10),
            seed: 1,
            out: None,
            ignores_existing: false,
            jobs: 1,
            z3: None,
            table: Table::default(),
            help: help::Settings::default(),
            explaining: None,
            shard: Shard::WHOLE,
        }
    }
}

/// Its `cancel` ends the search, after which the current class still gets its tests. For that, it
/// must not be the handle that cancels the workers.
pub type Job<'a> = mendel_suite::Job<'a, Options>;

/// Hands each class's result to `on_class` as soon as it is known.
pub fn generate<E: From<GenerateError>>(
    job: &Job,
    on_class: &mut dyn FnMut(Generated) -> Result<(), E>,
) -> Result<(), E> {
    job.progress.stage("Building the project");
    let side = build(job)?;
    let mut groups = targets::resolve(&side, &job.options.targets)?;
    groups.retain_mut(|group| {
        group.classes.retain(|class| job.options.shard.owns_class(class));
        group.classes.sort();
        !group.classes.is_empty()
    });
    let mut classes_left = groups.iter().map(|group| group.classes.len() as u32).sum::<u32>();
    let mut time_left = job.options.budget.saturating_mul(classes_left);
    for group in &groups {
        let site = Site::open(job, &side, group)?;
        let mut invokers = site.invokers(job.options.jobs)?;
        let mut survey = site.survey(group)?;
        for class in &group.classes {
            if job.cancel.is_cancelled() {
                return Ok(());
            }
            let subject = Subject::prepare(&site, &mut survey, class)?;
            let (generated, spent) =
                one_class(&site, &subject, &mut invokers, time_left / classes_left)?;
            (time_left, classes_left) = (time_left.saturating_sub(spent), classes_left - 1);
            on_class(generated)?;
        }
    }
    Ok(())
}

fn build(job: &Job) -> Result<Side> {
    Ok(Side::build(job.workers, job.project.new_side(job.cancel)?)?)
}

/// Also returns how long the search took.
fn one_class(
    site: &Site,
    subject: &Subject,
    invokers: &mut Invokers,
    budget: Duration,
) -> Result<(Generated, Duration)> {
    const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);
    let (job, name, start) = (site.job, simple_name(&subject.name), Instant::now());
    let mut search = Search::new(subject, job.options.seed);
    let mut was_cut_short = false;
    let searches = job.options.explaining.is_none_or(|it| it.searches);
    if searches && subject.wanted.contains(&true) && subject.catalogue.has_entrances() {
        job.progress.stage(&format!("Searching for tests of {name}"));
        invokers.load(subject.stage(site, subject.with_coverage.path()));
        let limits = Limits {
            deadline: start + budget.min(LONGEST),
            stop: job.cancel,
            progress: job.progress,
        };
        was_cut_short = search.run(invokers, &mut Fallback::new(site, subject), &limits)?;
    }
    let spent = start.elapsed();
    tracing::debug!(
        sequences = search.archive.sequences_run,
        last_gain = search.archive.last_gain,
        ?spent,
        "searched"
    );
    let mut explainer = Explainer::new(site, subject);
    if job.options.explaining.is_none() {
        explainer.most_traced = if job.cancel.is_cancelled() { 0 } else { TRACED_FOR_TESTS };
    }
    job.progress.stage(&format!("Looking for obstacles in {name}"));
    explainer.settle(&mut search.archive)?;
    if search.archive.sequences_run > 0 && job.options.explaining.is_none_or(|it| it.writes_tests) {
        job.progress.stage(&format!("Writing the tests of {name}"));
    }
    let generated = finish::finish(site, subject, invokers, &search.archive)?;
    let open = Vec::from_iter(generated.uncovered.iter().map(|it| it.goal));
    let explanation = explainer.explain(&search.archive, &generated.is_covered, &open)?;
    Ok((Generated { was_cut_short, explanation, ..generated }, spent))
}
