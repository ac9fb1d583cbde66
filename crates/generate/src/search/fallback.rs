//! The solver's turn. The closest test of a stalled goal is compiled with its literals as inputs
//! and traced; the decision that missed the goal is negated, and solutions become new sequences.

use std::time::{Duration, Instant};

use mendel_bytecode::Goal;
use mendel_symbolic::expr::{Assignment, InputId};
use mendel_symbolic::run::{DecisionKind, Run};
use mendel_symbolic::solve::{Query, Solver};
use mendel_symbolic::{Options, replay};

use super::archive::Archive;
use crate::error::Result;
use crate::lab::{Tracer, is_input, with_values};
use crate::sequence::Sequence;
use crate::subject::{Site, Subject};

const GOALS_PER_TURN: usize = 10;
const TURNS_PER_GOAL: u8 = 3;
/// How many of a decision's executions in one run are negated.
const EXECUTIONS: usize = 2;
const QUERY_LIMIT: Duration = Duration::from_millis(150);
const LONGEST_PATH: usize = 400;

pub(crate) struct Fallback<'a> {
    subject: &'a Subject,
    solver: Solver,
    tracer: Tracer<'a>,
    turns: Vec<u8>,
}

impl<'a> Fallback<'a> {
    pub fn new(site: &'a Site<'a>, subject: &'a Subject) -> Self {
        let solver = Solver::new(site.job.options.z3.clone(), site.job.cancel.clone());
        let main = subject.classes.iter().chain(&subject.neighbours).collect();
        let tracer = Tracer::new(site, subject, main);
        Self {
            subject,
            solver,
            tracer,
            turns: vec![0; subject.goals.len() + subject.help.guides.len()],
        }
    }

    /// Sequences that should reach stalled goals. Only a run tells whether they do.
    /// The second archive is that of the probed dependencies.
    pub fn solve(&mut self, archives: [&Archive; 2], deadline: Instant) -> Result<Vec<Sequence>> {
        let subject = self.subject;
        let goals = Vec::from_iter(subject.goals.iter().chain(&subject.help.guides));
        let stalled =
            archives.iter().flat_map(|it| &it.goals).enumerate().filter_map(|(goal, standing)| {
                let closest = standing.closest.first()?;
                // Where nothing but a flag or a reference was compared, values seldom decide.
                let is_numeric = closest.distance > 1.5
                    || closest.hint.numbers[0] > 1.0
                    || closest.hint.texts.is_some();
                let sequence = &closest.sample.sequence;
                let is_due = subject.wanted.get(goal) != Some(&false)
                    && !subject.help.rules_out(goal)
                    && self.turns[goal] < TURNS_PER_GOAL
                    && sequence.count(is_input) > 0;
                is_due.then_some(((self.turns[goal], !is_numeric), goal, sequence))
            });
        let mut stalled = Vec::from_iter(stalled);
        stalled.sort_by_key(|it| it.0);
        stalled.truncate(GOALS_PER_TURN);
        stalled.iter().for_each(|it| self.turns[it.1] += 1);
        let traces = self.tracer.trace(&Vec::from_iter(stalled.iter().map(|it| it.2)), false)?;
        let options = Options { literals: true, ..Options::default() };
        let mut solved = Vec::new();
        for ((_, goal, sequence), trace) in stalled.into_iter().zip(&traces.warm) {
            let Some(trace) = trace else { continue };
            let mut run = replay(&traces.program, trace, &options);
            for solution in self.negate(&mut run, goals[goal], deadline) {
                solved.push(with_values(&self.subject.catalogue, sequence, &run, &solution));
            }
        }
        tracing::debug!(solutions = solved.len(), "the solver had a turn");
        Ok(solved)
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
}
