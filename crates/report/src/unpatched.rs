//! The broken tests that get no patch, arranged for reading:
//! by outcome, and with those that fail in the same way told once.

use std::collections::BTreeMap;

use mendel_repair::result::{BrokenTest, Outcome, Repairs};

use crate::report::has_patch;

/// Tests with the same reason, failure and place.
pub(crate) struct Alike<'a> {
    pub first: &'a BrokenTest,
    pub all: Vec<&'a BrokenTest>,
}

pub(crate) fn by_outcome(repairs: &Repairs) -> BTreeMap<Outcome, Vec<Alike<'_>>> {
    let mut outcomes = BTreeMap::<Outcome, Vec<Alike>>::new();
    for test in repairs.tests.iter().filter(|test| !has_patch(test)) {
        let known = outcomes.entry(test.outcome).or_default();
        match known.iter_mut().find(|alike| fail_alike(alike.first, test)) {
            Some(alike) => alike.all.push(test),
            None => known.push(Alike { first: test, all: vec![test] }),
        }
    }
    outcomes
}

fn fail_alike(a: &BrokenTest, b: &BrokenTest) -> bool {
    (&a.reason, &a.failure, &a.place) == (&b.reason, &b.failure, &b.place)
}

/// Both ends of a list that is longer than `limit`, and how many were left out between them.
pub(crate) fn both_ends<T>(items: &[T], limit: usize) -> (&[T], usize, &[T]) {
    if items.len().saturating_sub(1) <= limit {
        return (items, 0, &[]);
    }
    let tail = limit / 3;
    (&items[..limit - tail], items.len() - limit, &items[items.len() - tail..])
}
