//! Walks all paths to a branch. At a loop's header, whatever the loop writes becomes free, so that
//! the one visit stands for the last of any number, and no path needs to come back to it.

use std::collections::BTreeSet;
use std::time::Instant;

use mendel_bytecode::{Edge, MemberRef};

use super::conditions::ways;
use super::graph::Graph;
use super::state::State;
use crate::expr::{Const, Expr, Exprs, InputId};
use crate::program::{Instruction, Method, Program};
use crate::run::Site;
use crate::solve::{Answer, Query, Solver};

const MOST_PATHS: usize = 256;
const MOST_STEPS: usize = 60_000;
/// Finding out which earlier branches matter costs a query for each.
const MOST_QUERIES_FOR_PREMISES: usize = 24;

#[derive(Clone, Debug, Default)]
pub struct Proof {
    /// Earlier branches whose outcomes rule it out on the first of the paths.
    pub premises: Vec<Site>,
    pub paths: usize,
}

#[derive(Clone)]
struct Path {
    position: usize,
    previous: Option<usize>,
    headers: Vec<usize>,
    state: State,
}

struct Walk<'p> {
    program: &'p Program,
    method: &'p Method,
    graph: Graph<'p>,
    exprs: Exprs,
    pending: Vec<Path>,
}

/// `None` says nothing: the branch may be feasible, or the proof too hard.
pub fn prove_unreachable(
    program: &Program,
    (method, edge): (&MemberRef, Edge),
    solver: &mut Solver,
    deadline: Instant,
) -> Option<Proof> {
    let method = program.class(&method.owner)?.method(method)?;
    let mut exprs = Exprs::new();
    let state = State::at_entry(&mut exprs, method)?;
    let pending = vec![Path { position: 0, previous: None, headers: Vec::new(), state }];
    let mut walk =
        Walk { program, method, graph: Graph::towards(method, edge.from), exprs, pending };
    let mut is_refuted = |exprs: &Exprs, facts: &[(Expr, Option<usize>)]| {
        let constraints = facts.iter().map(|fact| fact.0).collect();
        let free = (0..exprs.inputs().len() as u32).map(InputId).collect();
        solver.solve(exprs, &Query { constraints, free, deadline, most: 1 })
            == Answer::Unsatisfiable
    };
    let (mut paths, mut first) = (0, None);
    for _ in 0..MOST_STEPS {
        let Some(path) = walk.pending.pop() else {
            let mut facts: Vec<(Expr, Option<usize>)> = first.unwrap_or_default();
            let decided =
                (0..facts.len().saturating_sub(1)).rev().filter(|&it| facts[it].1.is_some());
            let (decided, mut premises) = (Vec::from_iter(decided), BTreeSet::new());
            for index in decided.into_iter().take(MOST_QUERIES_FOR_PREMISES) {
                let fact = facts.remove(index);
                if !is_refuted(&walk.exprs, &facts) {
                    premises.extend(fact.1);
                    facts.insert(index, fact);
                }
            }
            return Some(Proof {
                premises: premises.into_iter().map(|it| method.site(it)).collect(),
                paths,
            });
        };
        let from = path.position;
        for next in walk.advance(path)? {
            if from == edge.from && next.position == edge.to {
                paths += 1;
                if paths > MOST_PATHS || !is_refuted(&walk.exprs, &next.state.facts) {
                    return None;
                }
                first.get_or_insert(next.state.facts);
            } else if walk.graph.useful.contains(&next.position) && !walk.is_plainly_dead(&next) {
                walk.pending.push(next);
            }
        }
    }
    None
}

impl Walk<'_> {
    /// Runs one instruction.
    fn advance(&mut self, mut path: Path) -> Option<Vec<Path>> {
        let position = path.position;
        if self.graph.is_header(position) {
            if path.headers.contains(&position) {
                return Some(Vec::new());
            }
            path.state
                .forget(&mut self.exprs, &self.graph.written_in_loop(position, &path.headers));
            path.headers.push(position);
            path.previous = None;
        }
        self.enter_handlers(&path)?;
        path.previous = Some(position);
        let instruction = self.method.code.get(position)?;
        let ways = ways(&mut self.exprs, &mut path.state, instruction, position)?;
        if !ways.is_empty() {
            let take = |(next, condition)| {
                let mut taken = Path { position: next, ..path.clone() };
                taken.state.facts.push((condition, Some(position)));
                taken
            };
            return Some(ways.into_iter().map(take).collect());
        }
        path.position = match *instruction {
            Instruction::Return { .. } | Instruction::Throw => return Some(Vec::new()),
            Instruction::Goto(target) => target,
            _ => path
                .state
                .step(&mut self.exprs, self.program, instruction)
                .map(|()| position + 1)?,
        };
        Some(vec![path])
    }

    /// Where a path enters a `try`, another goes to its handler with all that the `try` writes free.
    fn enter_handlers(&mut self, path: &Path) -> Option<()> {
        for handler in &self.method.handlers {
            let is_entered = handler.covers.contains(&path.position)
                && !path.previous.is_some_and(|it| handler.covers.contains(&it));
            if is_entered && self.graph.useful.contains(&handler.target) {
                let mut caught = Path { position: handler.target, previous: None, ..path.clone() };
                caught
                    .state
                    .forget(&mut self.exprs, &self.graph.written_at(handler.covers.clone()));
                caught.state.stack = vec![caught.state.object(&mut self.exprs)?];
                self.pending.push(caught);
            }
        }
        Some(())
    }

    fn is_plainly_dead(&self, path: &Path) -> bool {
        let latest = path.state.facts.last().and_then(|fact| self.exprs.as_constant(fact.0));
        latest == Some(&Const::Bool(false))
    }
}
