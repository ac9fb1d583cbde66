//! How each method's invariants differ in the four views. A difference needs a witness that is no
//! noise, and that has to do with what the view varies.

use std::collections::{BTreeMap, BTreeSet};
use std::thread;

use super::exits::paired_exits;
use crate::code::{Outlines, RoutineId};
use crate::compare::{Comparison, Spot};
use crate::lab::Lab;
use crate::mine::{Change, Differ, Exemplar, Phraser, Source};
use crate::observe::{Seen, Survey};
use crate::result::{Edit, InvariantChange, Point, PointDiff, View, Witness};
use crate::sides::{Both, Rev};
use crate::test_key::{Suite, TestKey};

pub struct Viewer<'a> {
    pub lab: &'a Lab<'a>,
    pub survey: &'a Survey,
    pub comparison: &'a Comparison,
    pub novel: &'a BTreeSet<RoutineId>,
}

type Views = BTreeMap<View, Vec<PointDiff>>;

impl Viewer<'_> {
    pub fn all(&self) -> BTreeMap<RoutineId, Views> {
        let retested = self.retested();
        let methods = Vec::from_iter(
            self.lab
                .catalog
                .main_methods()
                .filter(|&id| self.acts_anew(id) || retested.contains(&id)),
        );
        let jobs = self.lab.job.options.jobs.max(1);
        let share = |first: usize| {
            let outlines = Outlines::default();
            let own = methods.iter().skip(first).step_by(jobs);
            Vec::from_iter(own.map(|&id| (id, self.views(id, retested.contains(&id), &outlines))))
        };
        thread::scope(|scope| {
            let shares = Vec::from_iter((0..jobs).map(|first| scope.spawn(move || share(first))));
            let all = shares
                .into_iter()
                .flat_map(|it| it.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause)));
            all.filter(|(_, views)| !views.is_empty()).collect()
        })
    }

    fn acts_anew(&self, id: RoutineId) -> bool {
        self.comparison.has_changed(id) || self.novel.contains(&id)
    }

    /// The methods that some test calls otherwise in its two versions.
    fn retested(&self) -> BTreeSet<RoutineId> {
        let mut found = BTreeSet::new();
        for rev in Rev::BOTH {
            for (test, seen) in &self.survey.of(Suite::Variants(rev))[rev].tests {
                let other = self.seen(Suite::Variants(rev.other()), rev, test);
                let differing = seen
                    .prints()
                    .iter()
                    .filter(|print| other.and_then(|it| it.print(print.routine)) != Some(print));
                found.extend(differing.map(|print| print.routine));
            }
        }
        found.retain(|&id| {
            matches!(self.lab.catalog.get(id).edit, Edit::None | Edit::Modified)
                || self.novel.contains(&id)
        });
        found
    }

    fn seen(&self, suite: Suite, source: Rev, test: &TestKey) -> Option<&Seen> {
        self.survey.of(suite)[source].tests.get(test).filter(|seen| seen.outcome.passes().is_some())
    }

    fn views(&self, id: RoutineId, is_retested: bool, outlines: &Outlines) -> Views {
        let exits = paired_exits(self.lab.catalog, outlines, id);
        let is_wanted = |view: &View| match view {
            View::Commit => true,
            View::Source => self.acts_anew(id),
            View::TestsOnOld | View::TestsOnNew => is_retested,
        };
        let of_view = |view: View| {
            let point = |exit: &Both<Option<(u16, crate::code::Exit)>>| {
                let lines = exit.map(|it| it.as_ref()?.1.line);
                let numbers = Both::from_fn(|rev| Some(exit[source_in(view, rev)]?.0));
                numbers
                    .latest()
                    .is_some()
                    .then_some((Point::Exit { old_line: lines.old, new_line: lines.new }, numbers))
            };
            (view, self.points(id, view, &Vec::from_iter(exits.iter().filter_map(point))))
        };
        View::ALL
            .into_iter()
            .filter(is_wanted)
            .map(of_view)
            .filter(|(_, points)| !points.is_empty())
            .collect()
    }

    fn points(
        &self,
        id: RoutineId,
        view: View,
        exits: &[(Point, Both<Option<u16>>)],
    ) -> Vec<PointDiff> {
        let schema = self.lab.schema(id);
        let runs = self.survey.view(view);
        let mines = Both::from_fn(|rev| {
            // Reruns come first, since their witnesses are the surest.
            let reruns = self.comparison.mines[source_in(view, rev)].get(&id);
            Vec::from_iter(
                reruns.into_iter().chain(runs[rev].iter().filter_map(|run| run.mines.get(&id))),
            )
        });
        let mut points = Vec::new();
        for found in Differ::new(schema, &mines).changes(exits) {
            let phraser = Phraser {
                schema,
                speller: self.lab.speller(),
                is_at_entry: found.point == Point::Entry,
            };
            let changes = Vec::from_iter(
                found.changes.iter().filter_map(|change| self.told(id, view, change, &phraser)),
            );
            if !changes.is_empty() {
                points.push(PointDiff {
                    point: found.point,
                    calls: [found.calls.old, found.calls.new],
                    changes,
                });
            }
        }
        points
    }

    fn told(
        &self,
        id: RoutineId,
        view: View,
        change: &Change,
        phraser: &Phraser,
    ) -> Option<InvariantChange> {
        let variables = change.invariants.iter().flatten().flat_map(|it| &it.candidate.variables);
        let is_noisy = variables.into_iter().any(|&at| {
            let spot = match phraser.schema.variables[at].source {
                Source::Entry(slot) | Source::Exit(slot) => {
                    slot.latest().map(|&slot| Spot::Slot(slot))
                }
                Source::Result | Source::Exception => Some(Spot::Outcome),
            };
            spot.is_some_and(|spot| self.comparison.noisy.contains(&(id, spot)))
        });
        let (rev, exemplar) =
            change.witnesses.iter().find(|(_, it)| !is_noisy && self.is_credible(id, view, it))?;
        let broken = change.invariants[rev.other()].as_ref().or(change.invariants[*rev].as_ref())?;
        let Both { old: was, new: now } =
            change.invariants.map(|it| it.as_ref().map(|it| phraser.invariant(it)));
        let witness = Witness {
            test: exemplar.test.name(),
            is_after: *rev == Rev::New,
            values: phraser.witness(broken, exemplar),
        };
        // The two sides lie in two folders, and tests see those paths.
        let cache = String::from_iter(self.lab.job.cache.root().to_string_lossy().chars().take(30));
        let names_cache =
            was.iter().chain(&now).chain([&witness.values]).any(|text| text.contains(&cache));
        (was != now && !names_cache).then_some(InvariantChange { was, now, witness })
    }

    fn is_credible(&self, id: RoutineId, view: View, witness: &Exemplar) -> bool {
        let (test, source) = (&*witness.test, witness.source);
        let is_novel = self.novel.contains(&id);
        let Some(seen) = self.seen(witness.suite, source, test) else { return false };
        let elsewhere = self.seen(witness.suite, source.other(), test);
        let is_stable = elsewhere.is_some_and(|other| other.print(id) == seen.print(id));
        let by_source = match elsewhere {
            _ if is_novel => !seen.is_chancy,
            Some(_) => self.comparison.has_changed(id),
            None => false,
        };
        let Suite::Variants(side) = witness.suite else {
            return by_source && matches!(view, View::Commit | View::Source);
        };
        let in_other_version =
            self.seen(Suite::Variants(side.other()), source, test).and_then(|it| it.print(id));
        let by_tests = in_other_version != seen.print(id)
            && (is_stable || by_source || (elsewhere.is_none() && !seen.is_chancy));
        match view {
            View::Commit => by_source || by_tests,
            View::Source => by_source,
            View::TestsOnOld | View::TestsOnNew => by_tests,
        }
    }
}

/// The source that a view's "before" or "after" ran on.
fn source_in(view: View, rev: Rev) -> Rev {
    match view {
        View::Commit | View::Source => rev,
        View::TestsOnOld => Rev::Old,
        View::TestsOnNew => Rev::New,
    }
}
