//! `cargo xtask bench literals`: takes the census, then spoils and repairs round after round.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use mendel_jvm::{Selector, Workers};
use mendel_project::{Cache, Cancel, NoProgress, Project, Settings};
use mendel_repair::measure::{Request, Trial, try_groups};
use mendel_repair::{Job, Options};

use super::census::{Census, Suite};
use super::copy::Damage;
use super::judge::{Grade, Row};
use super::sample::{self, Drawn};
use super::{Arguments, report};
use crate::bench::history::export;
use crate::bench::suite;

struct Bench {
    settings: Settings,
    cache: Cache,
    workers: Workers,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    if arguments.verbose {
        crate::bench::log::start();
    }
    let temporary = tempfile::tempdir()?;
    let folder = arguments.subject.folder(&temporary)?;
    let bench = Bench::set_up(arguments, folder)?;
    let project = bench.open()?;
    let root = project.root().to_owned();
    let census = Census::take(&bench.workers, &project.new_side(&Cancel::default())?)?;
    drop(project);
    ensure!(!census.literals.is_empty(), "no test compares a result with a literal");

    let rounds = sample::rounds(&sample::draw(&census.literals, arguments));
    let mut rows = Vec::new();
    for (done, round) in rounds.iter().enumerate() {
        eprintln!("Round {} of {}: {} literals", done + 1, rounds.len(), round.len());
        rows.extend(bench.play(&root, &census.suites[round[0].literal.module], round)?);
    }
    for (module, suite) in census.suites.iter().enumerate() {
        bench.set_apart_failing(suite, module, &mut rows)?;
    }
    rows.sort_by_key(|row| (&row.spoiled.drawn.literal.file, row.spoiled.drawn.literal.span.start));
    if let Some(path) = &arguments.rows {
        fs::write(path, report::table(&rows)).with_context(|| format!("cannot write {path:?}"))?;
    }
    Ok(io::stdout().write_all(report::summary(&census.literals, &rows).as_bytes())?)
}

impl Bench {
    fn set_up(arguments: &Arguments, folder: PathBuf) -> Result<Self> {
        let cache = Cache::at(&folder.join("cache"))?;
        let jobs = thread::available_parallelism().map_or(1, NonZero::get);
        let workers = suite::workers(&cache, jobs)?;
        workers.warm_up();
        let copy = folder.join("spoiled-copy");
        export(&arguments.subject.repository, &arguments.subject.revision, &copy)?;
        Ok(Self {
            settings: arguments
                .subject
                .layout
                .settings(&copy.join(&arguments.subject.dir), None)?,
            cache,
            workers,
        })
    }

    /// The copy as it is now.
    fn open(&self) -> Result<Project> {
        Ok(Project::open(self.settings.clone(), &self.cache, self.workers.jdk())?)
    }

    fn play<'a>(&self, root: &Path, suite: &Suite, round: &[Drawn<'a>]) -> Result<Vec<Row<'a>>> {
        let groups: Vec<Vec<Selector>> =
            round.iter().map(|drawn| drawn.literal.tests.iter().cloned().collect()).collect();
        let damage = Damage::inflict(root, &suite.encoding, round)?;
        let trials = self.try_groups(suite, &groups)?;
        damage.undo()?;
        let judge = |(spoiled, trial)| Row::judge(&self.workers, spoiled, trial);
        damage.literals.into_iter().zip(trials).map(judge).collect()
    }

    /// Runs the tests of the misses unspoiled. A restored test needs no such run: it has passed.
    fn set_apart_failing(&self, suite: &Suite, module: usize, rows: &mut [Row]) -> Result<()> {
        let is_miss = |row: &&mut Row| {
            row.spoiled.drawn.literal.module == module
                && row.grade != Grade::Restored
                && row.searched.is_some()
        };
        let misses: Vec<&mut Row> = rows.iter_mut().filter(is_miss).collect();
        let searched_test = |row: &&mut Row| {
            let searched = row.searched.as_ref().map(|searched| &searched.test);
            let tests = row.spoiled.drawn.literal.tests.iter();
            tests.filter(|test| test.only.as_ref() == searched).cloned().collect()
        };
        let groups: Vec<Vec<Selector>> = misses.iter().map(searched_test).collect();
        if !groups.is_empty() {
            for (row, trial) in misses.into_iter().zip(self.try_groups(suite, &groups)?) {
                if matches!(trial, Trial::Searched(_)) {
                    row.grade = Grade::NotPassing;
                }
            }
        }
        Ok(())
    }

    fn try_groups(&self, suite: &Suite, groups: &[Vec<Selector>]) -> Result<Vec<Trial>> {
        let job = Job {
            project: &self.open()?,
            workers: &self.workers,
            cache: &self.cache,
            options: Options::default(),
            progress: &NoProgress,
            cancel: &Cancel::default(),
        };
        Ok(try_groups(&job, &Request { module: &suite.module, groups, suite: &suite.tests })?)
    }
}
