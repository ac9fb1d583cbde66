//! Joins the dead ends that have one cause into an obstacle, and keeps count of what was pruned.

use std::collections::{BTreeMap, BTreeSet};

use mendel_symbolic::evidence::ClueKind;
use mendel_symbolic::run::Run;

use super::advice::advice;
use super::codebase::Codebase;
use super::finding::Finding;
use super::model::{Blocked, Candidate, Link, Obstacle, ObstacleKind};
use super::routes::{DeadEnd, Reach, Routes};
use crate::result::method_id;

pub(super) fn obstacles<'f>(
    code: &Codebase,
    routes: &Routes,
    reach: Reach,
    ends: &BTreeMap<DeadEnd, Vec<usize>>,
    finding: &dyn Fn(DeadEnd) -> Option<&'f Finding>,
) -> Vec<Obstacle> {
    let mut roots = BTreeMap::<DeadEnd, Vec<usize>>::new();
    for (&end, goals) in ends {
        let is_open = |it: &DeadEnd| ends.contains_key(it);
        // What follows from a dead branch need not be dead itself, since only a run said that it follows.
        let is_cause =
            |it: &DeadEnd| finding(*it).is_some_and(|it| it.kind != ObstacleKind::Infeasible);
        let earlier = |it: &DeadEnd| finding(*it)?.behind.filter(is_open).filter(is_cause);
        let way = Vec::from_iter(std::iter::successors(Some(end), earlier).take(ends.len() + 1));
        let root = way.last().copied().filter(|_| way.len() <= ends.len()).unwrap_or(end);
        let behind = roots.entry(root).or_default();
        let place = if root == end { 0 } else { behind.len() };
        behind.splice(place..place, goals.iter().copied());
    }
    let mut roots = Vec::from_iter(roots);
    roots.sort_by_key(|it| std::cmp::Reverse(it.1.len()));
    let mut obstacles: Vec<Obstacle> = Vec::new();
    for (end, goals) in roots {
        let Some(finding) = finding(end) else { continue };
        let blocked = |goal: usize| {
            let it = &code.subject.goals[goal];
            Blocked {
                goal,
                method: it.method.clone(),
                line: it.line,
                is_on_frontier: routes.is_on_frontier(goal, reach),
            }
        };
        let mut branches = Vec::from_iter(goals.into_iter().map(blocked));
        branches.sort_by_key(|it| end != DeadEnd::Decision(it.goal));
        let subject = if finding.subject.is_empty() {
            method_id(&branches[0].method)
        } else {
            finding.subject.clone()
        };
        let chain =
            Vec::from_iter(finding.chain.iter().cloned().chain(last_link(code, routes, end)));
        let can_join = |it: &Obstacle| match it.kind {
            ObstacleKind::Infeasible => false,
            ObstacleKind::Solver | ObstacleKind::Unknown => {
                it.chain.first().map(|it| &it.place) == chain.first().map(|it| &it.place)
            }
            _ => true,
        };
        let is_same = |it: &&mut Obstacle| {
            (it.kind, &it.subject, &it.message) == (finding.kind, &subject, &finding.message)
                && can_join(it)
        };
        match obstacles.iter_mut().find(is_same) {
            Some(same) => same.branches.extend(branches),
            None => obstacles.push(Obstacle {
                kind: finding.kind,
                subject,
                message: finding.message.clone(),
                chain,
                advice: advice(code, finding, &branches[0]),
                branches,
            }),
        }
    }
    obstacles
        .sort_by_key(|it| (std::cmp::Reverse(it.branches.len()), it.kind, it.branches[0].line));
    obstacles
}

/// Handlers and methods have theirs already.
fn last_link(code: &Codebase, routes: &Routes, end: DeadEnd) -> Option<Link> {
    let (goal, what) = match end {
        DeadEnd::Decision(goal) | DeadEnd::Beyond(goal) => {
            let it = &code.subject.goals[goal];
            let next = it.edge.and_then(|edge| code.line(&it.method, edge.to));
            let is_other_part = |other: &mendel_bytecode::Goal| {
                let edges = other.edge.zip(it.edge).filter(|_| other.method == it.method);
                edges.is_some_and(|(other, own)| other.from != own.from)
                    && other.line == it.line
                    && other.edge.and_then(|edge| code.line(&it.method, edge.to)) == next
            };
            match next.filter(|&next| Some(next) != it.line) {
                Some(next) if code.subject.goals.iter().any(is_other_part) => {
                    (goal, format!("this part of the condition sends no test to line {next}"))
                }
                Some(next) => (goal, format!("no test goes from here to line {next}")),
                None => (goal, "no test takes one of the ways through this line".into()),
            }
        }
        DeadEnd::Stopped(goal) => (goal, "no run that gets here becomes a test".into()),
        DeadEnd::Unwritten(goal) => (goal, "no written test takes this branch".into()),
        DeadEnd::Cut { method, position, .. } => {
            return Some(code.link_in(
                &routes.bodies[method].id,
                position,
                "no test gets past this",
            ));
        }
        DeadEnd::Handler { .. } | DeadEnd::Uncalled(_) => return None,
    };
    let it = &code.subject.goals[goal];
    Some(Link { place: code.place(&it.method.owner, it.line), what })
}

/// The candidates that runs have met: each with its kind, class, line and subject.
#[derive(Default)]
pub(super) struct Met(BTreeSet<(ObstacleKind, String, Option<u32>, String)>);

impl Met {
    pub fn note(&mut self, code: &Codebase, run: &Run) {
        for clue in &run.evidence.clues {
            let (kind, subject) = match &clue.kind {
                ClueKind::Call { callee, .. } => {
                    (ObstacleKind::ExternalCall, format!("{}.{}", callee.owner, callee.name))
                }
                ClueKind::Parameter { index, value }
                    if value.concrete.is_reference()
                        && run.heap.value(value.concrete).is_none() =>
                {
                    (ObstacleKind::ObjectCreation, code.parameter(&clue.site.method, *index).1)
                }
                _ => continue,
            };
            self.0.insert((kind, clue.site.method.owner.clone(), clue.site.line, subject));
        }
    }

    /// A call counts as blamed wherever it is made, if an obstacle names it.
    pub fn candidates(&self, code: &Codebase, obstacles: &[Obstacle]) -> Vec<Candidate> {
        let candidate =
            |(kind, class, line, subject): &(ObstacleKind, String, Option<u32>, String)| {
                Candidate {
                    kind: *kind,
                    place: code.place(class, *line),
                    subject: subject.clone(),
                    is_blamed: obstacles
                        .iter()
                        .any(|it| it.kind == *kind && it.subject == *subject),
                }
            };
        self.0.iter().map(candidate).collect()
    }
}
