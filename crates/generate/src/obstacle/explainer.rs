//! Finds the cause of each dead end of a search, and tries what the solver finds on the way.

use std::collections::BTreeMap;

use mendel_jvm::invoke::Wanted;
use mendel_project::Cancel;
use mendel_symbolic::Program;
use mendel_symbolic::run::Origin;
use mendel_symbolic::solve::Solver;

use super::calls::Statics;
use super::codebase::Codebase;
use super::finding::Finding;
use super::gathering::{self, Met};
use super::model::{Explanation, Obstacle};
use super::routes::{DeadEnd, Reach, Routes};
use super::witnesses::{self, Traced, Witness};
use super::{listing, unreached};
use crate::error::Result;
use crate::lab::{Orders, Tracer, Trial};
use crate::search::Archive;
use crate::sequence::Sequence;
use crate::subject::{Site, Subject};

/// What a test may spend if a loop's summary says that it is worth it: some tenths of a second.
const LONG_FUEL: u32 = 12_000_000;
const MOST_ROUNDS: usize = 3;
const PROOFS_PER_TRACE: usize = 4;

/// Keep one for all questions about a class: it has a JVM of its own, and remembers its findings.
pub(crate) struct Explainer<'a> {
    pub(super) code: Codebase<'a>,
    pub(super) routes: Routes<'a>,
    program: Program,
    tracer: Tracer<'a>,
    pub(super) solver: Solver,
    pub(super) statics: Statics,
    findings: BTreeMap<DeadEnd, (Vec<Witness>, Finding)>,
    /// Whether each goal that was asked about is proved to be dead.
    proofs: BTreeMap<usize, Option<Finding>>,
    pub(super) met: Met,
    /// Sequences with the solver's values, which have not run yet.
    pub(super) solved: Vec<Sequence>,
    /// How many dead ends are traced, the widest first.
    pub most_traced: usize,
}

impl<'a> Explainer<'a> {
    pub fn new(site: &'a Site<'a>, subject: &'a Subject) -> Self {
        let (mut code, mut program) = (Codebase::new(site, subject), Program::new());
        code.read([&*subject.name]);
        for class in subject.neighbours.iter().chain(&subject.classes) {
            program.add(Origin::Main, &class.bytes).ok();
        }
        Self {
            code,
            routes: Routes::new(subject),
            program,
            tracer: Tracer::new(
                site,
                subject,
                subject.help.dependencies.iter().chain(subject.code.iter().rev()).collect(),
            ),
            // The job's own handle ends the search, after which explaining only begins.
            solver: Solver::new(site.job.options.z3.clone(), Cancel::default()),
            statics: Statics::default(),
            findings: BTreeMap::new(),
            proofs: BTreeMap::new(),
            met: Met::default(),
            solved: Vec::new(),
            most_traced: usize::MAX,
        }
    }

    /// The obstacles of a search as it stands. Each wanted branch without a test lies behind one.
    pub fn obstacles(&mut self, archive: &Archive) -> Result<Vec<Obstacle>> {
        let (is_covered, open) = self.open_goals(archive);
        Ok(self.explain(archive, &is_covered, &open)?.obstacles)
    }

    /// Adds the tests to the archive that the solver finds while it looks for obstacles.
    pub fn settle(&mut self, archive: &mut Archive) -> Result<()> {
        for _ in 0..MOST_ROUNDS {
            let (is_covered, open) = self.open_goals(archive);
            self.examine(Reach { archive, is_covered: &is_covered }, &open)?;
            let (solved, before) = (std::mem::take(&mut self.solved), archive.last_gain);
            if solved.is_empty() {
                break;
            }
            let (catalogue, fuel) =
                (&self.code.subject.catalogue, self.code.subject.help.fuel().max(LONG_FUEL));
            let orders = Orders { catalogue, bars: &[], fuel, wanted: Wanted::default() };
            let trials = Vec::from_iter(solved.iter().map(Trial::from));
            for (sequence, outcome) in
                solved.iter().zip(self.tracer.covering()?.run(&trials, orders)?)
            {
                let is_new =
                    |it: (usize, bool)| archive.goals.get(it.0).is_some_and(|it| it.best.is_none());
                if outcome.is_test(sequence, catalogue) && outcome.reached().any(is_new) {
                    archive.most_fuel = archive.most_fuel.max(outcome.fuel);
                    archive.record(sequence, outcome, catalogue);
                }
            }
            if archive.last_gain == before {
                break;
            }
        }
        Ok(())
    }

    /// `open` has the branches to explain.
    pub fn explain(
        &mut self,
        archive: &Archive,
        is_covered: &[bool],
        open: &[usize],
    ) -> Result<Explanation> {
        let reach = Reach { archive, is_covered };
        let ends = self.examine(reach, open)?;
        let finding = |end: DeadEnd| self.findings.get(&end).map(|it| &it.1);
        let obstacles = gathering::obstacles(&self.code, &self.routes, reach, &ends, &finding);
        Ok(Explanation {
            candidates: self.met.candidates(&self.code, &obstacles),
            lines: listing::lines(&self.code, &self.routes, reach),
            sources: listing::sources(&self.code, &obstacles),
            obstacles,
        })
    }

    fn open_goals(&self, archive: &Archive) -> (Vec<bool>, Vec<usize>) {
        let (subject, goals) = (self.code.subject, 0..self.code.subject.goals.len());
        let is_covered = Vec::from_iter(
            goals.clone().map(|it| !subject.wanted[it] || archive.goals[it].best.is_some()),
        );
        let marks = subject.help.set_apart(&subject.goals, &|goal| is_covered[goal]);
        let is_apart = |goal: usize| marks[goal].is_some() || archive.stubbed.contains(&goal);
        let open = goals
            .filter(|&it| subject.goals[it].edge.is_some() && !is_covered[it] && !is_apart(it))
            .collect();
        (is_covered, open)
    }

    /// Returns the goals behind each dead end. All of those then have findings.
    fn examine(&mut self, reach: Reach, open: &[usize]) -> Result<BTreeMap<DeadEnd, Vec<usize>>> {
        let (site, subject) = (self.code.site, self.code.subject);
        let mut ends = BTreeMap::<DeadEnd, Vec<usize>>::new();
        for &goal in open {
            let end = self.routes.dead_end(goal, reach).unwrap_or(DeadEnd::Unwritten(goal));
            let end = match end {
                // Only its own proof makes a branch infeasible.
                DeadEnd::Decision(gate)
                    if !open.contains(&gate)
                        || self.proof(gate).is_some() && self.proof(goal).is_none() =>
                {
                    DeadEnd::Beyond(gate)
                }
                other => other,
            };
            ends.entry(end).or_default().push(goal);
        }
        let mut widest = Vec::from_iter(ends.keys().copied());
        widest.sort_by_key(|end| std::cmp::Reverse(ends[end].len()));
        let (mut due, mut room) = (Vec::new(), self.most_traced);
        for end in widest {
            let mut witnesses = witnesses::witnesses(end, subject, &self.routes, reach);
            let is_known = self
                .findings
                .get(&end)
                .is_some_and(|it| it.0 == witnesses && !witnesses.is_empty());
            if let DeadEnd::Decision(goal) = end
                && let Some(proof) = self.proof(goal)
            {
                self.findings.insert(end, (Vec::new(), proof));
                continue;
            }
            witnesses.truncate(if room == 0 { 0 } else { usize::MAX });
            room -= usize::from(!witnesses.is_empty());
            due.extend((!is_known).then_some((end, witnesses)));
        }
        let traced = Traced::of(&due, (site, subject), &mut self.tracer, &mut self.statics)?;
        let count = due.len();
        for (done, (end, witnesses)) in due.into_iter().enumerate() {
            site.job.progress.advance(done, Some(count));
            let found =
                traced.runs(end).find_map(|(witness, run)| self.read(end, witness, run, reach));
            let finding = found.map_or_else(|| self.without_run(end, reach), Ok)?;
            self.findings.insert(end, (witnesses, finding));
        }
        Ok(ends)
    }

    fn proof(&mut self, goal: usize) -> Option<Finding> {
        if self.proofs.len() / PROOFS_PER_TRACE >= self.most_traced {
            return self.proofs.get(&goal).cloned().flatten();
        }
        let prove = || unreached::infeasible(&self.code, &self.program, goal, &mut self.solver);
        self.proofs.entry(goal).or_insert_with(prove).clone()
    }
}
