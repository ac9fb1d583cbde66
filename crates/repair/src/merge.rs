//! Joins the results of shards, and gives any result an order that does not depend on how it was split.

use std::collections::BTreeSet;

use crate::result::{GroupKind, Repairs};

impl Repairs {
    /// What one run would have found.
    pub fn merged(shards: Vec<Repairs>) -> Repairs {
        let mut whole = Repairs::default();
        for mut shard in shards {
            let (tests, groups) = (whole.tests.len(), whole.groups.len());
            shard.renumber(|test| tests + test, |group| groups + group);
            whole.tests.extend(shard.tests);
            whole.groups.extend(shard.groups);
            whole.tests_run = whole.tests_run.max(shard.tests_run);
            whole.cut_short |= shard.cut_short;
            whole.interrupted |= shard.interrupted;
            whole.left_to_others.extend(shard.left_to_others);
            shard.notes.retain(|note| !whole.notes.contains(note));
            whole.notes.extend(shard.notes);
            shard
                .sources
                .iter()
                .for_each(|(path, it)| whole.sources.insert(path.into(), it.clone()));
        }
        let mut dropped = BTreeSet::from_iter(std::mem::take(&mut whole.left_to_others));
        whole.tests.iter().for_each(|test| drop(dropped.take(&test.id)));
        whole.notes.extend(dropped.iter().map(|id| {
            format!(
                "{id} was not broken alike in all shards, so it may be flaky. None repaired it."
            )
        }));
        whole.sort();
        whole
    }

    /// Orders tests by name. Adapted calls come first, and changed expectations by their cause.
    pub(crate) fn sort(&mut self) {
        let tests = sort_by(&mut self.tests, |test| (test.module.clone(), test.id.clone()));
        self.renumber(|test| tests.get(test).copied().unwrap_or(test), |group| group);
        let groups = sort_by(&mut self.groups, |group| {
            let cause = (group.changes.first().cloned(), group.tests.first().copied());
            (group.kind == GroupKind::Expectation).then_some(cause)
        });
        self.renumber(|test| test, |group| groups.get(group).copied().unwrap_or(group));
    }

    fn renumber(&mut self, test: impl Fn(usize) -> usize, group: impl Fn(usize) -> usize) {
        self.groups.iter_mut().flat_map(|it| &mut it.tests).for_each(|at| *at = test(*at));
        let required = self.groups.iter_mut().flat_map(|it| &mut it.requires);
        let needed = self.tests.iter_mut().flat_map(|it| &mut it.groups);
        required.chain(needed).for_each(|at| *at = group(*at));
    }
}

/// Returns the new position of each item.
fn sort_by<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) -> Vec<usize> {
    let mut numbered = Vec::from_iter(items.drain(..).enumerate());
    numbered.sort_by_cached_key(|(_, item)| key(item));
    let mut positions = vec![0; numbered.len()];
    for (old, item) in numbered {
        positions[old] = items.len();
        items.push(item);
    }
    positions
}
