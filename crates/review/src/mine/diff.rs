//! The invariants of a method that hold in one set of runs and are broken in another.

use super::fact::{Candidate, Fact};
use super::pruning::telling;
use super::sample::Sample;
use super::schema::Schema;
use super::summary::{Exemplar, Mine, Way, learn};
use crate::result::Point;
use crate::sides::{Both, Rev};

#[derive(Clone)]
pub struct Invariant {
    /// It holds where the result is this.
    pub guard: Option<bool>,
    pub candidate: Candidate,
}

/// Here `old` and `new` are a view's "before" and "after".
pub struct Change<'a> {
    pub invariants: Both<Option<Invariant>>,
    /// Each shows the difference by itself.
    pub witnesses: Vec<(Rev, &'a Exemplar)>,
}

pub struct PointChanges<'a> {
    pub point: Point,
    pub calls: Both<u64>,
    pub changes: Vec<Change<'a>>,
}

pub struct Differ<'a> {
    schema: &'a Schema,
    /// The exemplars of each side, read.
    calls: Both<Vec<(Way, &'a Exemplar, Sample)>>,
    counts: Both<Vec<(Way, u64)>>,
}

/// Which calls of each side a point is about.
type Filter<'f> = &'f dyn Fn(Rev, Way) -> bool;

impl<'a> Differ<'a> {
    pub fn new(schema: &'a Schema, mines: &Both<Vec<&'a Mine>>) -> Self {
        let ways =
            |mines: &Vec<&'a Mine>| Vec::from_iter(mines.iter().flat_map(|mine| mine.ways()));
        let ways = mines.map(ways);
        let read = |ways: &Vec<(Way, u64, &'a [Exemplar])>| {
            let exemplars =
                ways.iter().flat_map(|&(way, _, all)| all.iter().map(move |it| (way, it)));
            exemplars.filter_map(|(way, it)| Some((way, it, it.sample(schema)?))).collect()
        };
        Self {
            schema,
            calls: ways.map(read),
            counts: ways.map(|ways| ways.iter().map(|it| (it.0, it.1)).collect()),
        }
    }

    /// `exits` pairs the returns of the two sides, by their numbers.
    pub fn changes(&self, exits: &[(Point, Both<Option<u16>>)]) -> Vec<PointChanges<'a>> {
        let (any, returns): (Filter, Filter) = (&|_, _| true, &|_, way| way.0.is_some());
        let at_entry = Both::from_fn(|rev| self.standing(rev, any));
        let at_exits = Both::from_fn(|rev| self.standing(rev, returns));
        let is_of_entry = |it: &Candidate| self.schema.is_known_at_entry(&it.variables);
        let mut entry = Both::from_fn(|rev| self.invariants(&at_entry[rev], None, &[]));
        Rev::BOTH.into_iter().for_each(|rev| entry[rev].retain(|it| is_of_entry(&it.candidate)));
        let known_at_entry =
            at_entry.map(|all| Vec::from_iter(all.iter().filter(|it| is_of_entry(it)).cloned()));

        let mut points = vec![
            self.compare(Point::Entry, any, entry),
            self.at(Point::Exits, returns, &known_at_entry),
        ];
        for (point, exit) in exits.iter().filter(|_| exits.len() > 1) {
            points.push(self.at(
                *point,
                &|rev, way| way.0.is_some() && way.0 == exit[rev],
                &at_exits,
            ));
        }
        points.push(self.at(Point::Throw, &|_, way| way.0.is_none(), &known_at_entry));
        points.retain(|point| !point.changes.is_empty());
        points
    }

    /// What holds more widely, as `wider` does, is not said again.
    fn at(&self, point: Point, filter: Filter, wider: &Both<Vec<Candidate>>) -> PointChanges<'a> {
        let invariants = Both::from_fn(|rev| {
            let standing = self.standing(rev, filter);
            // A return or an exception that is new to a side deserves a full description.
            let is_one_sided =
                self.count(rev.other(), filter) == 0 && matches!(point, Point::Exit { .. });
            let mut invariants = self.invariants(&standing, None, &wider[rev]);
            if is_one_sided && invariants.is_empty() {
                invariants = self.invariants(&standing, None, &[]);
            }
            let where_result_is =
                |truth: bool| move |rev, way: Way| way.1 == Some(truth) && filter(rev, way);
            if [true, false].into_iter().all(|truth| self.count(rev, &where_result_is(truth)) > 0) {
                for truth in [true, false] {
                    let implied = self.invariants(
                        &self.standing(rev, &where_result_is(truth)),
                        Some(truth),
                        &standing,
                    );
                    invariants.extend(
                        implied
                            .into_iter()
                            .filter(|it| !self.schema.is_result(&it.candidate.variables)),
                    );
                }
            }
            invariants
        });
        self.compare(point, filter, invariants)
    }

    fn standing(&self, rev: Rev, filter: Filter) -> Vec<Candidate> {
        let mut candidates = self.schema.candidates.clone();
        for (_, _, sample) in self.calls[rev].iter().filter(|(way, ..)| filter(rev, *way)) {
            learn(&mut candidates, sample);
        }
        candidates
    }

    fn invariants(
        &self,
        standing: &[Candidate],
        guard: Option<bool>,
        wider: &[Candidate],
    ) -> Vec<Invariant> {
        let own = telling(self.schema, standing)
            .into_iter()
            .filter(|it| !wider.iter().any(|other| other.says_the_same(it)));
        own.map(|candidate| Invariant { guard, candidate }).collect()
    }

    fn count(&self, rev: Rev, filter: Filter) -> u64 {
        self.counts[rev].iter().filter(|(way, _)| filter(rev, *way)).map(|(_, count)| count).sum()
    }

    /// An invariant that the other side merely has too few calls for is no difference.
    fn compare(
        &self,
        point: Point,
        filter: Filter,
        invariants: Both<Vec<Invariant>>,
    ) -> PointChanges<'a> {
        let calls = Both::from_fn(|rev| self.count(rev, filter));
        let mut changes: Vec<Change> = Vec::new();
        for rev in Rev::BOTH {
            for invariant in &invariants[rev] {
                let from = if calls[rev.other()] == 0 { rev } else { rev.other() };
                let shows = |(way, _, sample): &&(Way, &Exemplar, Sample)| {
                    let applies = filter(from, *way)
                        && invariant.guard.is_none_or(|truth| way.1 == Some(truth));
                    let candidate = &invariant.candidate;
                    applies
                        && if from == rev {
                            candidate.applies_to(sample)
                        } else {
                            candidate.is_broken_by(sample)
                        }
                };
                let witnesses =
                    Vec::from_iter(self.calls[from].iter().filter(shows).map(|it| (from, it.1)));
                if witnesses.is_empty() {
                    continue;
                }
                let is_alike = |it: &&Invariant| {
                    it.guard == invariant.guard
                        && it.candidate.shape() == invariant.candidate.shape()
                };
                match changes
                    .iter_mut()
                    .find(|change| change.invariants[rev].as_ref().is_some_and(|it| is_alike(&it)))
                {
                    Some(known) => known.witnesses.extend(witnesses),
                    None => {
                        let invariants = invariants.map(|side| side.iter().find(is_alike).cloned());
                        changes.push(Change { invariants, witnesses });
                    }
                }
            }
        }
        PointChanges { point, calls, changes: pair_leftovers(changes) }
    }
}

/// `x == 3` that gave way to `x >= 0` is one change, if nothing else was said of those variables.
fn pair_leftovers(changes: Vec<Change>) -> Vec<Change> {
    let mut paired: Vec<Change> = Vec::new();
    for change in changes {
        let is_partner = |earlier: &&mut Change| match (&earlier.invariants, &change.invariants) {
            (Both { old: Some(was), new: None }, Both { old: None, new: Some(now) }) => {
                let is_about_null = |it: &Invariant| matches!(it.candidate.fact, Fact::Null(_));
                !is_about_null(was)
                    && !is_about_null(now)
                    && was.guard == now.guard
                    && was.candidate.variables == now.candidate.variables
            }
            _ => false,
        };
        match paired.iter_mut().find(is_partner) {
            Some(earlier) => {
                earlier.invariants.new = change.invariants.new;
                earlier.witnesses.extend(change.witnesses);
            }
            None => paired.push(change),
        }
    }
    paired
}
