//! A run without end takes seconds to confirm, so such suspects wait while other differences are
//! looked for.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use crate::catalogue::Catalogue;
use crate::sequence::Sequence;

/// How long they wait for a method in which nothing else is found.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Endless {
    first_seen: Option<Instant>,
    /// The plainest suspect of each changed method.
    waiting: BTreeMap<usize, Sequence>,
    examined: BTreeSet<usize>,
}

impl Endless {
    pub fn keep(&mut self, method: usize, suspect: Sequence, catalogue: &Catalogue) {
        self.first_seen.get_or_insert_with(Instant::now);
        let cost = |it: &Sequence| catalogue.cost(it, it.len());
        if self.waiting.get(&method).is_none_or(|known| cost(&suspect) < cost(known)) {
            self.waiting.insert(method, suspect);
        }
    }

    pub fn has_waited_enough(&self) -> bool {
        self.first_seen.is_some_and(|it| it.elapsed() >= PATIENCE)
    }

    pub fn note_examined(&mut self, method: usize) {
        self.examined.insert(method);
    }

    /// Those of the methods that never had their turn.
    pub fn into_rest(self) -> impl Iterator<Item = (usize, Sequence)> {
        self.waiting.into_iter().filter(move |(method, _)| !self.examined.contains(method))
    }
}
