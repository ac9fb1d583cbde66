//! A repair run over all the modules of a project.

use std::time::Duration;

use mendel_java::assertions::Table;
use mendel_project::{Shard, Z3};
use mendel_suite::reach::note_on_sparing;

use crate::error::{RepairError, Result};
use crate::filter::Filter;
use crate::lab::Side;
use crate::old_side::OldSide;
use crate::pointer::Pointer;
use crate::result::Repairs;
use crate::{behaviour, module};

pub type Job<'a> = mendel_suite::Job<'a, Options>;

#[derive(Clone, Debug)]
pub struct Options {
    /// Patterns of the tests to look at; all if there are none.
    pub tests: Vec<String>,
    /// Where an expectation holds one of these literals, no other is changed.
    pub literals: Vec<Pointer>,
    /// For the search for one test's repair.
    pub budget: Duration,
    /// After this a test is stopped, and timed on the old code to tell slow from hung.
    pub test_time_limit: Duration,
    pub table: Table,
    /// For what the built-in solver cannot do.
    pub z3: Option<Z3>,
    /// Of the broken tests, only those whose cause falls to it are repaired.
    pub shard: Shard,
    /// Whether to run even the test classes that the change cannot reach.
    pub all_tests: bool,
    /// Whether to try each first candidate under small faults.
    pub faults: bool,
    /// Whether to show the behavioural diff behind each changed expectation.
    pub shows_behaviour: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            tests: Vec::new(),
            literals: Vec::new(),
            budget: Duration::from_secs(60),
            test_time_limit: Duration::from_secs(20),
            table: Table::default(),
            z3: None,
            shard: Shard::WHOLE,
            all_tests: false,
            faults: false,
            shows_behaviour: false,
        }
    }
}

pub fn repair(job: &Job) -> Result<Repairs> {
    let mut repairs = Repairs::default();
    let ending = run(job, &mut repairs);
    // A killed worker shows as some other failure.
    match job.cancel.is_cancelled() {
        false => ending?,
        true if repairs.tests.is_empty() => return Err(RepairError::Cancelled),
        true => {
            repairs.interrupted = true;
            repairs.notes.push("The run was interrupted. This is what it had finished.".into());
        }
    }
    repairs.sort();
    if job.options.shows_behaviour && !repairs.interrupted {
        behaviour::add(job, &mut repairs);
        repairs.interrupted = job.cancel.is_cancelled();
    }
    Ok(repairs)
}

fn run(job: &Job, repairs: &mut Repairs) -> Result<()> {
    job.project.base()?;
    job.progress.stage("Reading the build");
    let build = job.project.new_side(job.cancel)?;
    job.progress.stage("Compiling");
    let new = Side::build(job.workers, build)?;
    job.options.literals.iter().try_for_each(|literal| literal.check(job.project.root(), &new))?;
    let filter = Filter::new(&job.options.tests);
    repairs.notes.extend(job.project.note_on_languages(job.cancel)?);
    std::thread::scope(|scope| {
        let old = OldSide::new(scope, job, &new);
        new.build
            .modules
            .iter()
            .try_for_each(|module| module::repair(job, &new, module, &old, &filter, repairs))
    })?;
    if let Some(pattern) = filter.unmatched() {
        return Err(RepairError::NoSuchTest { pattern: pattern.into() });
    }
    if let Some(note) = note_on_sparing(repairs.classes_spared, repairs.tests_spared) {
        repairs.notes.push(format!("{note} --all-tests runs them."));
    } else if repairs.tests_run == 0 && repairs.tests.is_empty() {
        return Err(RepairError::NoTests { root: job.project.root().into() });
    }
    let unheeded =
        job.options.literals.iter().filter(|it| !it.is_heeded(job.project.root(), repairs));
    let notes =
        Vec::from_iter(unheeded.map(|it| format!("No repair changes the literal at {it}.")));
    repairs.notes.extend(notes.into_iter().filter(|_| job.options.shard == Shard::WHOLE));
    Ok(())
}
