//! The clues that a branch depends on: first through data alone, then through earlier branches.

use std::collections::BTreeMap;

use mendel_symbolic::evidence::{Clue, ClueId, ClueKind};
use mendel_symbolic::memory::Deps;
use mendel_symbolic::run::Run;

/// In a parser everything depends on everything through a few more branches.
const MOST_LEVELS: usize = 3;

pub(super) struct Slice<'a> {
    pub run: &'a Run,
    /// Within a level the latest clue comes first.
    pub levels: Vec<Vec<ClueId>>,
    /// The choice through which each clue of a later level matters.
    choices: BTreeMap<ClueId, Option<ClueId>>,
}

impl<'a> Slice<'a> {
    pub fn of(run: &'a Run, roots: impl IntoIterator<Item = Deps>) -> Self {
        let mut slice = Self { run, levels: Vec::new(), choices: BTreeMap::new() };
        let mut pending = vec![(None, Vec::from_iter(roots))];
        while !pending.is_empty() && slice.levels.len() < MOST_LEVELS {
            let mut level = Vec::new();
            for (choice, deps) in pending.drain(..).take(64) {
                for id in run.deps.clues(deps) {
                    slice.choices.entry(id).or_insert_with(|| {
                        level.push(id);
                        choice
                    });
                }
            }
            level.sort_by_key(|&id| std::cmp::Reverse(id));
            pending.extend(level.iter().filter_map(|&id| match run.evidence[id].kind {
                ClueKind::Choice { on, .. } => Some((Some(id), vec![on])),
                _ => None,
            }));
            slice.levels.push(level);
        }
        slice
    }

    /// The nearest first.
    pub fn clues(&self) -> impl Iterator<Item = (ClueId, &'a Clue)> {
        self.levels.iter().flatten().map(|&id| (id, &self.run.evidence[id]))
    }

    pub fn level(&self, level: usize) -> impl Iterator<Item = (ClueId, &'a Clue)> {
        self.levels.get(level).into_iter().flatten().map(|&id| (id, &self.run.evidence[id]))
    }

    /// The branches that carry a clue's effect on, in the order in which they ran.
    pub fn choices_after(&self, id: ClueId) -> impl Iterator<Item = &'a Clue> {
        let next = |id: &ClueId| self.choices.get(id).copied().flatten();
        std::iter::successors(next(&id), next).map(|id| &self.run.evidence[id])
    }
}
