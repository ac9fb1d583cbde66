//! Finds the cause of each dead end of a search, and tries what the solver finds on the way.

use std::collections::{BTreeMap, BTreeSet};

use mendel_jvm::invoke::Wanted;
use mendel_project::Cancel;
use mendel_symbolic::Program;
use mendel_symbolic::evidence::ClueKind;
use mendel_symbolic::run::{Origin, Run};
use mendel_symbolic::solve::Solver;

use super::calls::Statics;
use super::codebase::Codebase;
use super::finding::Finding;
use super::gathering::{self, Met};
use super::model::{Explanation, Obstacle};
use super::routes::{DeadEnd, Reach, Routes};
use super::verdict::Judge;
use super::witnesses::{self, Traced, Witness};
use super::{listing, unreached};
use crate::error::Result;
use crate::lab::{Ending, Orders, Tracer, Trial, with_values};
use crate::search::Archive;
use crate::sequence::Sequence;
use crate::subject::{Site, Subject, load};

/// What a test may spend if a loop's summary says that it is worth it: some tenths of a second.
const LONG_FUEL: u32 = 12_000_000;
const MOST_ROUNDS: usize = 3;

/// Keep one for all questions about a class: it has a JVM of its own, and remembers its findings.
pub(crate) struct Explainer<'a> {
    code: Codebase<'a>,
    routes: Routes<'a>,
    program: Program,
    tracer: Tracer<'a>,
    solver: Solver,
    statics: Statics,
    findings: BTreeMap<DeadEnd, (Vec<Witness>, Finding)>,
    /// Whether each goal that was asked about is proved to be dead.
    proofs: BTreeMap<usize, Option<Finding>>,
    met: Met,
    /// Sequences with the solver's values, which have not run yet.
    solved: Vec<Sequence>,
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
            if let Some(proof) = self.proof(end) {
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

    fn proof(&mut self, end: DeadEnd) -> Option<Finding> {
        let DeadEnd::Decision(goal) = end else { return None };
        let prove = || unreached::infeasible(&self.code, &self.program, goal, &mut self.solver);
        self.proofs.entry(goal).or_insert_with(prove).clone()
    }

    /// `None` if the run does not get to the dead end.
    fn read(
        &mut self,
        end: DeadEnd,
        witness: &Witness,
        mut run: Run,
        reach: Reach,
    ) -> Option<Finding> {
        self.code.read(run.evidence.clues.iter().filter_map(|clue| match &clue.kind {
            ClueKind::Field { field, .. } => Some(&*field.owner),
            ClueKind::Parameter { .. } => Some(&*clue.site.method.owner),
            _ => None,
        }));
        self.met.note(&self.code, &run);
        let (subject, mut judge) = (
            self.code.subject,
            judge(&self.code, &self.routes, reach, &self.statics, &mut self.solver),
        );
        judge.can_try = matches!(witness, Witness::Sequence(_));
        let finding = match (end, witnesses::ending(end, reach)) {
            (_, Some(ending)) => {
                // The same values get more fuel.
                judge.solutions.extend((*ending == Ending::Exhausted).then(Default::default));
                judge.stop(Some(&run), ending)
            }
            (DeadEnd::Decision(goal), _) => {
                let (method, edge) = (&subject.goals[goal].method, subject.goals[goal].edge?);
                let mut forks = run.evidence.forks.iter();
                let (_, forks) = forks
                    .find(|it| it.0.position as usize == edge.from && *it.0.method == *method)?;
                let fork = forks.last()?.clone();
                judge.fork(&mut run, &fork, Some(edge.to))
            }
            (DeadEnd::Stopped(goal), _) => {
                judge.exception(&mut run, &subject.goals[goal].method)?
            }
            (DeadEnd::Cut { method, .. }, _) => {
                judge.exception(&mut run, &self.routes.bodies[method].id)?
            }
            _ => return None,
        };
        let Witness::Sequence(sequence) = witness else { return Some(finding) };
        self.solved.extend(
            judge.solutions.iter().map(|it| with_values(&subject.catalogue, sequence, &run, it)),
        );
        Some(Finding { closest: Some(sequence.clone()), ..finding })
    }

    fn without_run(&mut self, end: DeadEnd, reach: Reach) -> Result<Finding> {
        if let Some(ending) = witnesses::ending(end, reach) {
            return Ok(judge(&self.code, &self.routes, reach, &self.statics, &mut self.solver)
                .stop(None, ending));
        }
        Ok(match end {
            DeadEnd::Handler { method, catch } => {
                let body = &self.routes.bodies[method];
                let owners = unreached::tried(body, catch).map(|it| it.1.owner.clone());
                let classes = owners
                    .chain(body.info.catches[catch].class.clone())
                    .filter(|it| !it.starts_with('['));
                load(self.code.site, &mut self.code.api, classes.collect(), &mut BTreeSet::new())?;
                unreached::handler(&self.code, body, catch)
            }
            DeadEnd::Uncalled(method) => {
                unreached::uncalled(&self.code, &self.routes, &self.routes.bodies[method], reach)
            }
            DeadEnd::Unwritten(_) => {
                Finding::unknown("the search reached this, but no test of it passes every time")
            }
            DeadEnd::Stopped(_) => Finding::unknown("every test that gets here then crashes"),
            DeadEnd::Cut { .. } => {
                Finding::unknown("tests get here, but the call does not lead into the method")
            }
            DeadEnd::Decision(_) => Finding::unknown("no run that gets here was traced"),
        })
    }
}

fn judge<'j>(
    code: &'j Codebase<'j>,
    routes: &'j Routes<'j>,
    reach: Reach<'j>,
    statics: &'j Statics,
    solver: &'j mut Solver,
) -> Judge<'j> {
    Judge { code, routes, reach, statics, solver, solutions: Vec::new(), can_try: false }
}
