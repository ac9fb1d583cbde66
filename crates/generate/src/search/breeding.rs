//! Chooses the test that the search changes next, and makes a new sequence from it.

use std::sync::Arc;

use super::archive::Sample;
use super::engine::Search;
use super::growth::Editor;
use super::pick;
use crate::lab::Hint;
use crate::sequence::{Expr, Sequence};

impl Search<'_> {
    /// A test that has led up to the goal's decision, even if it then threw before getting there.
    pub(super) fn controlling(&self, goal: usize) -> Option<&Arc<Sample>> {
        let controllers = self.subject.goals[goal].controllers.iter();
        let mut standings = controllers.map(|&controller| &self.archive.goals[controller]);
        standings.find_map(|it| it.best.as_ref().or(it.almost()))
    }

    /// Of a few open goals, the one that has had the least attention since it came closer.
    fn next_goal(&mut self) -> Option<usize> {
        let goals = &mut self.archive.goals;
        let rivals = (0..3).filter_map(|_| pick(&mut self.random, &self.open).copied());
        let goal = rivals.min_by_key(|&goal| goals[goal].attempts)?;
        // A goal that was reached on the way to an exception is only worth a little more.
        let step = if goals[goal].best.is_some() { 20 } else { 1 };
        goals[goal].attempts = goals[goal].attempts.saturating_add(step);
        Some(goal)
    }

    fn parent(&mut self) -> (Option<usize>, Option<Arc<Sample>>, Option<Hint>) {
        if !self.kept.is_empty() && self.random.u8(..10) == 0 {
            return (None, pick(&mut self.random, &self.kept).cloned(), None);
        }
        if !self.subject.help.guides.is_empty()
            && self.random.u8(..3) == 0
            && let Some(candidate) = self.guides.candidate(&mut self.random)
        {
            return (None, Some(candidate.sample), Some(candidate.hint));
        }
        let choice = self.random.u8(..100);
        if let Some(goal) = (choice < 55).then(|| self.next_goal()).flatten() {
            let standing = &self.archive.goals[goal];
            let share = self.random.usize(1..=standing.closest.len().max(1));
            let candidate =
                pick(&mut self.random, &standing.closest[..share.min(standing.closest.len())]);
            let sample = candidate.map(|it| &it.sample).or(standing.best.as_ref());
            let sample = sample.or_else(|| self.controlling(goal));
            return (Some(goal), sample.cloned(), candidate.map(|it| it.hint.clone()));
        }
        let sample = match choice {
            ..72 => pick(&mut self.random, &self.archive.goals).and_then(|it| it.best.as_ref()),
            72..92 => pick(&mut self.random, &self.archive.variety),
            _ => None,
        };
        (None, sample.cloned(), None)
    }

    pub(super) fn breed(&mut self) -> Sequence {
        let (goal, parent, hint) = self.parent();
        self.vary(goal, parent, hint)
    }

    /// A new sequence, made from `parent` if there is one.
    pub fn vary(
        &mut self,
        goal: Option<usize>,
        parent: Option<Arc<Sample>>,
        hint: Option<Hint>,
    ) -> Sequence {
        let other = pick(&mut self.random, &self.archive.variety);
        let sequence = parent.as_ref().map(|it| it.sequence.clone()).unwrap_or_default();
        let mut lengths = vec![self.random.usize(1..5)];
        for statement in &sequence.statements {
            statement.expr.visit(&mut |part| {
                lengths.extend(
                    matches!(part, Expr::Array(_, items) if items.len() < 9)
                        .then(|| part.operands().len()),
                );
            });
        }
        let array_length =
            pick(&mut self.random, &lengths).copied().filter(|_| self.random.u8(..5) < 2);
        let mut editor = Editor {
            catalogue: &self.subject.catalogue,
            seeds: &self.seeds,
            stock: &self.stock,
            array_length,
            near: goal.map(|goal| &self.seeds.near_goals[goal]),
            promising: &self.promising,
            takes_detours: self.takes_detours,
            random: &mut self.random,
            next_name: sequence.unused_name(),
            sequence,
        };
        let Some(parent) = parent else {
            (0..editor.random.usize(1..5)).for_each(|_| editor.add_any_call());
            editor.sequence.statements.truncate(super::growth::MOST_STATEMENTS);
            return editor.sequence;
        };
        let has_followed = hint.is_some_and(|hint| {
            editor.random.u8(..6) == 0 && (editor.follow_numeral(&hint) || editor.follow(&hint))
        });
        let changes =
            [1, 1, 1, 1, 2, 2, 3, 5][editor.random.usize(..8)] - usize::from(has_followed);
        (0..changes).for_each(|_| editor.change(parent.throws, other.map(|it| &**it)));
        editor.sequence
    }
}
