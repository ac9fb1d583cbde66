//! Control dependence. From a branch to where its ways meet, whatever is written or returned owes
//! something to it; and there, so does each local that either way could have written.

use super::loops::Turning;
use super::machine::Machine;
use crate::evidence::{ClueKind, Fork};
use crate::expr::Relation;
use crate::memory::{Deps, Shadow};
use crate::program::Region;

const MOST_FORKS_OF_A_SITE: usize = 4;

/// What a frame has decided so far.
#[derive(Default)]
pub(super) struct Choices<'p> {
    open: Vec<Open<'p>>,
    pub turning: Vec<Turning>,
    pub latest: Option<Fork>,
}

struct Open<'p> {
    position: usize,
    /// A call that could have thrown into a handler has none, and stays open.
    region: Option<&'p Region>,
    clue: Deps,
    stack_height: usize,
}

impl<'p> Machine<'p> {
    /// To be called at a branch or switch, once its decision is in the path. It jumps if `relation`
    /// holds between the operands, and goes on at `next`.
    pub fn note_fork(&mut self, operands: [Shadow; 2], relation: Option<Relation>, next: usize) {
        if !self.is_gathering() {
            return;
        }
        let (Some(fork), Some(frame)) = (self.fork(operands), self.thread.frames.last_mut()) else {
            return;
        };
        frame.choices.latest = Some(fork.clone());
        let region = frame.method.region(frame.position);
        let forks = self.run.evidence.forks.entry(fork.site.clone()).or_default();
        if forks.len() == MOST_FORKS_OF_A_SITE {
            forks.remove(1);
        }
        forks.push(fork);
        let Some(region) = region else { return };
        self.note_turn(region, operands, relation, next);
        let on = self.memory.deps_of(&operands);
        self.open_choice(Some(region), on);
    }

    pub fn fork(&self, operands: [Shadow; 2]) -> Option<Fork> {
        let (site, decision) = (self.site()?, self.decision_here());
        let after = decision.unwrap_or(self.run.path.len());
        Some(Fork { site, operands, decision, after, crossing: self.current_crossing() })
    }

    fn decision_here(&self) -> Option<usize> {
        (self.run.path.last()?.site == self.site()?).then(|| self.run.path.len() - 1)
    }

    /// A call inside a `try` chooses between the code after it and the handler.
    pub fn choose_by_catching(&mut self, call: Deps) {
        if self.thread.frames.last().is_some_and(|frame| frame.method.catches_at(frame.position)) {
            self.open_choice(None, call);
        }
    }

    fn open_choice(&mut self, region: Option<&'p Region>, on: Deps) {
        if on.is_empty() {
            return;
        }
        let decision = self.decision_here().filter(|_| region.is_some());
        let clue = self.clue(ClueKind::Choice { on, decision });
        let Some(frame) = self.thread.frames.last_mut() else { return };
        let (position, stack_height) = (frame.position, frame.stack.len());
        frame.choices.open.retain(|open| open.position != position);
        frame.choices.open.push(Open { position, region, clue, stack_height });
    }

    /// The value as the current frame writes or returns it.
    pub fn as_chosen(&mut self, value: Shadow) -> Shadow {
        let Some(frame) = self.thread.frames.last() else { return value };
        let clues = frame.choices.open.iter().map(|open| open.clue);
        value.with_deps(self.memory.deps.union_all([value.deps].into_iter().chain(clues)))
    }

    /// Ends the choices whose ways meet at the current instruction.
    pub fn join_ways(&mut self) {
        let Some(frame) = self.thread.frames.last_mut().filter(|it| !it.choices.open.is_empty())
        else {
            return;
        };
        let position = frame.position;
        let ends_here = |open: &mut Open| open.region.is_some_and(|it| it.join == position);
        for open in frame.choices.open.extract_if(.., ends_here) {
            let Some(region) = open.region else { continue };
            let heap = &self.memory.heap;
            let is_modelled =
                |it: &Shadow| it.concrete.as_object().is_some_and(|id| heap.state(id).is_some());
            let locals = (0..).zip(&mut frame.locals).filter(|(slot, value)| {
                region.locals.contains(slot) || region.read.contains(slot) && is_modelled(value)
            });
            let pushed = frame.stack.iter_mut().skip(open.stack_height);
            for value in locals.map(|it| it.1).chain(pushed) {
                value.deps = self.memory.deps.union(value.deps, open.clue);
            }
            if frame.is_initialising {
                let fields = region.statics.iter().map(|field| (field.clone(), open.clue));
                self.run.evidence.statics.extend(fields);
            }
        }
    }
}
