//! What lasts from one round to the next, and the search of each.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use mendel_bytecode::Probes;
use mendel_java::names::simple_name;
use mendel_jvm::guarded::GUARDED;
use mendel_jvm::probed;
use mendel_suite::Side;
use tempfile::TempDir;

use super::attempt::Attempt;
use super::carry::carry;
use crate::error::{GenerateError, Result};
use crate::finish;
use crate::help::{self, Help, HelpFile, Mark, Settings};
use crate::job::Job;
use crate::lab::Invokers;
use crate::result::{Branches, Generated};
use crate::search::{Archive, Fallback, Limits, Search};
use crate::subject::{Site, Subject, Survey, targets};

/// A round ends by its stall, and only formally by a deadline.
const LONGEST_ROUND: Duration = Duration::from_secs(24 * 3600);

pub struct Session<'a> {
    pub(super) site: &'a Site<'a>,
    pub(super) survey: Survey,
    pub(super) invokers: Invokers<'a>,
    pub(super) subject: Subject,
    pub(super) archive: Archive,
    pub(super) file: HelpFile,
    /// The class under test with probes for lines as well.
    pub(super) with_lines: TempDir,
    /// What the settings say now. The subject has them as they were when its round began.
    pub(super) configured: Help,
    /// Guarded copies of what a help class may use of the tests, from the first attempt on.
    pub(super) tests: Option<Vec<PathBuf>>,
    settings: Settings,
    /// Whether the help may have changed since the subject was prepared.
    pub(super) is_stale: bool,
    rounds: u64,
}

/// The job's targets must name one class.
pub fn open<T, E: From<GenerateError>>(
    job: &Job,
    work: impl FnOnce(Session) -> Result<T, E>,
) -> Result<T, E> {
    job.progress.stage("Building the project");
    let build = job.project.new_side(job.cancel).map_err(GenerateError::from)?;
    let side = Side::build(job.workers, build).map_err(GenerateError::from)?;
    let groups = targets::resolve(&side, &job.options.targets)?;
    let classes = Vec::from_iter(groups.iter().flat_map(|it| it.classes.clone()));
    let ([group], [class]) = (&groups[..], &classes[..]) else {
        let name = job.options.targets.join(" ");
        return Err(GenerateError::SeveralClasses { name, count: classes.len() }.into());
    };
    let site = Site::open(job, &side, group)?;
    let invokers = site.invokers(job.options.jobs)?;
    work(Session::new(&site, invokers, site.survey_with_lines(group)?, class)?)
}

/// A help class that does not compile is done without, since this is the place to mend it.
fn prepare(site: &Site, survey: &mut Survey, class: &str, settings: &Settings) -> Result<Subject> {
    let compiled = HelpFile::of(site, class).load(site, &survey.existing)?;
    let is_broken = compiled.is_err();
    let mut subject = Subject::with_help(site, survey, class, settings, compiled.unwrap_or(None))?;
    let problem = is_broken.then(|| "the help class does not compile, and was not used".into());
    subject.help.problems.extend(problem);
    Ok(subject)
}

impl<'a> Session<'a> {
    fn new(
        site: &'a Site<'a>,
        invokers: Invokers<'a>,
        mut survey: Survey,
        class: &str,
    ) -> Result<Self> {
        let settings = site.job.options.help.clone();
        let subject = prepare(site, &mut survey, class, &settings)?;
        let with_lines = site.job.cache.scratch()?;
        let mut first = 0;
        for class in &subject.classes {
            let probes = Probes { coverage: Some(first), lines: true, ..GUARDED };
            probed::write(with_lines.path(), &[(class, probes)])?;
            first +=
                subject.goals.iter().filter(|it| it.method.owner == class.name()).count() as u32;
        }
        let mut session = Self {
            site,
            survey,
            invokers,
            archive: Archive::new(subject.goals.len()),
            subject,
            file: HelpFile::of(site, class),
            with_lines,
            configured: Help::default(),
            tests: None,
            settings: Settings::default(),
            is_stale: false,
            rounds: 0,
        };
        session.configure(settings)?;
        session.is_stale = false;
        Ok(session)
    }

    /// A binary name.
    pub fn class(&self) -> &str {
        &self.subject.name
    }

    /// A class from a jar has none.
    pub fn source(&self) -> Option<String> {
        self.site.source_of(self.class())
    }

    /// Absolute. The file need not exist.
    pub fn help_path(&self) -> &Path {
        &self.file.path
    }

    /// The name of the character set of the module's sources.
    pub fn encoding(&self) -> &str {
        &self.site.module.encoding
    }

    /// The user's folder of the module, and the one inside it that is for files given as help.
    pub fn folders(&self) -> (PathBuf, PathBuf) {
        let (site, module) = (self.site, self.site.module);
        let resources = module.test_resources.iter().map(|it| it.source.strip_prefix(&module.dir));
        let resources = resources.flatten().next().unwrap_or(Path::new("src/test/resources"));
        let own = site.job.project.root().join(site.side.relative(&module.dir));
        (own, resources.join(PathBuf::from_iter(self.file.class.split('.'))))
    }

    /// Files, the loop bound and marks hold at once, and the rest from the next round on.
    pub fn configure(&mut self, settings: Settings) -> Result<()> {
        let (site, subject) = (self.site, &self.subject);
        let class = (&*subject.name, &Default::default());
        self.configured = Help::gather(site, &self.survey.existing, class, &settings, None)?;
        self.configured.place_marks(site, &subject.name, &subject.goals, &settings);
        (self.settings, self.is_stale) = (settings, true);
        Ok(())
    }

    /// The mark that would set this goal apart.
    pub fn mark_for(&self, goal: usize) -> Option<Mark> {
        help::mark_for(goal, &self.subject.goals, self.source().as_deref())
    }

    /// The branches that marks set apart.
    pub fn set_apart(&self) -> Vec<usize> {
        let goals = &self.subject.goals;
        let marks = self.configured.set_apart(goals, &|goal| self.is_covered(goal));
        (0..goals.len()).filter(|&it| marks[it].is_some() && goals[it].edge.is_some()).collect()
    }

    /// What is wrong with the settings now, and with the help of the latest round.
    pub fn problems(&self, attempt: &Attempt) -> BTreeSet<String> {
        let is_seeded = |goal| attempt.seeds.iter().any(|it| it.gains.contains(&goal));
        let now = self.configured.all_problems(&|goal| self.is_covered(goal) || is_seeded(goal));
        now.into_iter()
            .chain(self.subject.help.problems.clone())
            .chain(attempt.slips.clone())
            .collect()
    }

    pub(super) fn is_covered(&self, goal: usize) -> bool {
        is_covered(&self.subject, &self.archive, goal)
    }

    pub fn branches(&self) -> Branches {
        count(&self.subject, &self.archive)
    }

    /// Searches with the help as it is now, until nothing has been gained for `stall`.
    /// `watch` is told how many branches are covered, and says whether to stop sooner.
    pub fn search(&mut self, stall: Duration, watch: &mut dyn FnMut(usize) -> bool) -> Result<()> {
        let (site, mut findings) = (self.site, self.archive.findings());
        if std::mem::take(&mut self.is_stale) {
            let next = prepare(site, &mut self.survey, &self.subject.name, &self.settings)?;
            findings = carry(findings, &self.subject.catalogue, &next.catalogue);
            self.subject = next;
        }
        let (job, subject) = (site.job, &self.subject);
        let mut search = Search::new(subject, job.options.seed.wrapping_add(self.rounds));
        search.archive.most_fuel = self.archive.most_fuel;
        self.rounds += 1;
        if subject.wanted.contains(&true) && subject.catalogue.has_entrances() {
            job.progress.stage(&format!("Searching for tests of {}", simple_name(&subject.name)));
            search.start_from(findings);
            self.invokers.load(subject.stage(site, subject.with_coverage.path()));
            let limits = Limits {
                deadline: Instant::now() + LONGEST_ROUND,
                stop: job.cancel,
                progress: job.progress,
            };
            let (mut most, mut since) = (None, Instant::now());
            let mut is_enough = |archive: &Archive| {
                let reached = archive.goals.iter().filter(|it| it.best.is_some()).count();
                if most.replace(reached) != Some(reached) {
                    since = Instant::now();
                }
                watch(count(subject, archive).covered) || since.elapsed() >= stall
            };
            let fallback = &mut Fallback::new(site, subject);
            search.run_until(&mut self.invokers, fallback, &limits, &mut is_enough)?;
        }
        self.archive = search.archive;
        Ok(())
    }

    /// Help that came after the latest round is still run, so that its tests are written too.
    pub fn finish(mut self) -> Result<Generated> {
        if self.is_stale {
            let refused = std::mem::take(&mut self.archive.refused);
            self.search(Duration::ZERO, &mut |_| true)?;
            self.archive.refused.extend(refused);
        }
        self.site
            .job
            .progress
            .stage(&format!("Writing the tests of {}", simple_name(self.class())));
        finish::finish(self.site, &self.subject, &mut self.invokers, &self.archive)
    }
}

fn is_covered(subject: &Subject, archive: &Archive, goal: usize) -> bool {
    !subject.wanted[goal] || archive.goals[goal].best.is_some()
}

fn count(subject: &Subject, archive: &Archive) -> Branches {
    let all = || (0..subject.goals.len()).filter(|&it| subject.goals[it].edge.is_some());
    Branches {
        total: all().count(),
        covered_before: all().filter(|&it| !subject.wanted[it]).count(),
        covered: all().filter(|&it| is_covered(subject, archive, it)).count(),
    }
}
