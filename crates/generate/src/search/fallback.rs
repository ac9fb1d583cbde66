//! The solver's turn. The closest test of a stalled goal is compiled with its literals as inputs
//! and traced; the decision that missed the goal is negated, and solutions become new sequences.

use std::path::Path;
use std::time::{Duration, Instant};

use mendel_bytecode::{Goal, MemberRef, Probes};
use mendel_jvm::invoke::Wanted;
use mendel_jvm::{Source, guarded, probed};
use mendel_symbolic::expr::{Assignment, Const, InputId};
use mendel_symbolic::run::{DecisionKind, InputSource, Origin, Run};
use mendel_symbolic::solve::{Query, Solver};
use mendel_symbolic::{Options, Program, replay};

use super::archive::Archive;
use crate::catalogue::{CallId, TypeId};
use crate::error::Result;
use crate::lab::{Invokers, Orders, Trial};
use crate::number::Number;
use crate::sequence::{Expr, Sequence, Statement};
use crate::subject::{Site, Subject};
use crate::write;

const GOALS_PER_TURN: usize = 10;
const TURNS_PER_GOAL: u8 = 3;
/// How many of a decision's executions in one run are negated.
const EXECUTIONS: usize = 2;
const QUERY_LIMIT: Duration = Duration::from_millis(150);
const LONGEST_PATH: usize = 400;
const TRACED: Probes = Probes { trace: true, ..guarded::GUARDED };

pub(crate) struct Fallback<'a> {
    site: &'a Site<'a>,
    subject: &'a Subject,
    solver: Solver,
    /// Started at the first turn, since many classes never need it.
    invoker: Option<Invokers<'a>>,
    turns: Vec<u8>,
}

fn is_input(part: &Expr) -> bool {
    matches!(part, Expr::Number(_) | Expr::Text(_))
}

impl<'a> Fallback<'a> {
    pub fn new(site: &'a Site<'a>, subject: &'a Subject) -> Self {
        let solver = Solver::new(site.job.options.z3.clone(), site.job.stop.clone());
        Self { site, subject, solver, invoker: None, turns: vec![0; subject.goals.len()] }
    }

    /// Sequences that should reach stalled goals. Only a run tells whether they do.
    pub fn solve(&mut self, archive: &Archive, deadline: Instant) -> Result<Vec<Sequence>> {
        let stalled = archive.goals.iter().enumerate().filter_map(|(goal, standing)| {
            let closest = standing.closest.first()?;
            // Where nothing but a flag or a reference was compared, values seldom decide.
            let is_numeric = closest.distance > 1.5
                || closest.hint.numbers[0] > 1.0
                || closest.hint.texts.is_some();
            let sequence = &closest.sample.sequence;
            let is_due = self.subject.wanted[goal]
                && self.turns[goal] < TURNS_PER_GOAL
                && sequence.count(is_input) > 0;
            is_due.then_some(((self.turns[goal], !is_numeric), goal, sequence))
        });
        let mut stalled = Vec::from_iter(stalled);
        stalled.sort_by_key(|it| it.0);
        stalled.truncate(GOALS_PER_TURN);
        stalled.iter().for_each(|it| self.turns[it.1] += 1);
        let runs = self.trace(&Vec::from_iter(stalled.iter().map(|it| it.2)))?;
        let mut solved = Vec::new();
        for ((_, goal, sequence), run) in stalled.into_iter().zip(runs) {
            let Some(mut run) = run else { continue };
            for solution in self.negate(&mut run, &self.subject.goals[goal], deadline) {
                solved.push(self.with_values(sequence, &run, &solution));
            }
        }
        tracing::debug!(solutions = solved.len(), "the solver had a turn");
        Ok(solved)
    }

    fn trace(&mut self, sequences: &[&Sequence]) -> Result<Vec<Option<Run>>> {
        let (site, subject) = (self.site, self.subject);
        if sequences.is_empty() {
            return Ok(Vec::new());
        }
        if self.invoker.is_none() {
            self.invoker = Some(site.invokers(1)?);
        }
        let folder = site.job.cache.scratch()?;
        let names = self.compile(sequences, folder.path())?;
        let (mut program, drivers) = (Program::new(), probed::read_classes(folder.path())?);
        let main =
            subject.classes.iter().chain(&subject.neighbours).map(|class| (Origin::Main, class));
        let helpers = probed::read_classes(subject.helpers.path())?;
        let classes = main.chain(drivers.iter().chain(&helpers).map(|class| (Origin::Test, class)));
        let known = classes.filter(|(origin, class)| program.add(*origin, &class.bytes).is_ok());
        probed::write(folder.path(), &Vec::from_iter(known.map(|(_, class)| (class, TRACED))))?;

        let mut stage = subject.stage(site, folder.path());
        let member = |owner: &String| MemberRef {
            owner: owner.clone(),
            name: "run".into(),
            descriptor: "()V".into(),
        };
        let first = stage.members.len();
        stage.members.extend(names.iter().map(member));
        let call = |index: usize| Expr::Call(CallId((first + index) as u16), Vec::new());
        let alone = |index| Sequence {
            statements: vec![Statement { name: 0, of: TypeId(0), expr: call(index) }],
        };
        let calls = Vec::from_iter((0..names.len()).map(alone));
        let Some(invoker) = &mut self.invoker else { return Ok(Vec::new()) };
        invoker.load(stage);
        let trials = Vec::from_iter(calls.iter().map(Trial::from));
        let orders = Orders {
            catalogue: &subject.catalogue,
            bars: &[],
            fuel: 20_000,
            wanted: Wanted::default(),
        };
        // The first run leaves class initialisers out of the traces.
        invoker.run(&trials, orders)?;
        let outcomes = invoker.run(
            &trials,
            Orders { wanted: Wanted { traces: true, ..Wanted::default() }, ..orders },
        )?;
        let options = Options { literals: true, ..Options::default() };
        let recordings = outcomes.into_iter().map(|outcome| outcome.details.recording);
        Ok(recordings.map(|it| Some(replay(&program, &it?.trace, &options))).collect())
    }

    /// Returns the class of each sequence. One that does not compile is simply missing later.
    fn compile(&self, sequences: &[&Sequence], output: &Path) -> Result<Vec<String>> {
        let drivers = sequences
            .iter()
            .enumerate()
            .map(|(index, sequence)| write::driver(self.site, self.subject, sequence, index));
        let (names, sources): (Vec<String>, Vec<Source>) = drivers.unzip();
        let libraries =
            [self.site.job.workers.probe_runtime()?, self.subject.helpers.path().into()];
        self.site.compile_what_compiles(sources, &libraries, output)?;
        Ok(names)
    }

    fn negate(&mut self, run: &mut Run, goal: &Goal, deadline: Instant) -> Vec<Assignment> {
        let Some(edge) = goal.edge else { return Vec::new() };
        let executions = run.path.iter().enumerate().take(LONGEST_PATH).filter(|(_, decision)| {
            *decision.site.method == goal.method
                && decision.site.position as usize == edge.from
                && decision.depends_on_input()
        });
        let executions = Vec::from_iter(executions.map(|it| it.0));
        let mut solutions = Vec::new();
        for &index in executions.iter().rev().take(EXECUTIONS) {
            let other_way = match (&run.path[index].kind, run.path[index].condition) {
                (DecisionKind::Branch { .. }, Some(taken)) => Some(run.exprs.not(taken)),
                (DecisionKind::Switch { others, .. }, _) => {
                    others.iter().find(|it| it.0 as usize == edge.to).map(|it| it.1)
                }
                _ => None,
            };
            let Some(other_way) = other_way.filter(|_| Instant::now() < deadline) else { continue };
            let before = run.path[..index]
                .iter()
                .filter(|it| run.is_exact(it))
                .filter_map(|it| it.condition);
            let query = Query {
                constraints: before.chain([other_way]).collect(),
                free: (0..run.inputs.len() as u32).rev().map(InputId).collect(),
                deadline: deadline
                    .min(Instant::now() + QUERY_LIMIT * if self.turns.len() < 40 { 8 } else { 1 }),
                most: 1,
            };
            solutions.extend(self.solver.solve(&run.exprs, &query).solutions().iter().cloned());
        }
        solutions
    }

    fn with_values(&self, sequence: &Sequence, run: &Run, solution: &Assignment) -> Sequence {
        let mut changed = sequence.clone();
        for (input, value) in solution {
            let Some(&InputSource::Literal(index)) = run.inputs.get(input.0 as usize) else {
                continue;
            };
            match (changed.part_mut(&self.subject.catalogue, index as usize, &is_input), value) {
                (Some((Expr::Text(text), _)), Const::Str(new)) if new.len() <= 2_000 => {
                    *text = new[..].into()
                }
                (Some((Expr::Number(old), _)), _) => {
                    *old = match *value {
                        Const::Float(new) => Number::fraction(old.kind, new.into()),
                        Const::Double(new) => Number::fraction(old.kind, new),
                        _ => value.as_integer().map_or(*old, |new| Number::whole(old.kind, new)),
                    }
                }
                _ => {}
            }
        }
        changed
    }
}
