//! Runs every test on both sources. Tests that both sides share run once for each source, and the
//! others in both of their versions.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::observation::Observation;
use super::sampling::first_sampling;
use super::usage::Usage;
use crate::code::RoutineId;
use crate::error::Result;
use crate::lab::{Bench, Isolation, Lab, Setup};
use crate::result::View;
use crate::sides::{Both, Rev};
use crate::test_key::Suite;

pub struct Survey {
    /// Shared tests whose source is the same on both sides, so that one run stands for two.
    steady: Observation,
    /// By source.
    shared: Both<Observation>,
    /// By the side of the tests, and then by source.
    variants: Both<Both<Observation>>,
    /// Whether a static initializer ran changed code, whose results later tests then get unseen.
    pub initializes_with_change: bool,
}

/// The runs in one side's folder. They follow each other, since tests write files.
#[derive(Default)]
struct Lane {
    steady: Observation,
    shared: Observation,
    variants: Both<Observation>,
    initializes_with_change: bool,
}

impl Survey {
    pub fn take(lab: &Lab) -> Result<Self> {
        let done = AtomicUsize::new(0);
        let Both { old, new } =
            Both::in_parallel(lab.job.options.jobs, |rev| Lane::run(lab, rev, &done))
                .transpose()?;
        lab.spared.save(lab.job.cache);
        Ok(Self {
            initializes_with_change: old.initializes_with_change || new.initializes_with_change,
            steady: new.steady,
            shared: Both { old: old.shared, new: new.shared },
            variants: Both { old: old.variants, new: new.variants },
        })
    }

    pub fn is_empty(&self) -> bool {
        self.all().all(|observation| observation.tests.is_empty())
    }

    pub fn all(&self) -> impl Iterator<Item = &Observation> {
        self.shared.iter().chain([&self.steady]).chain(self.variants.iter().flat_map(Both::iter))
    }

    /// By source.
    pub fn of(&self, suite: Suite) -> &Both<Observation> {
        match suite {
            Suite::Shared => &self.shared,
            Suite::Variants(rev) => &self.variants[rev],
        }
    }

    /// One side's whole suite on one source.
    pub fn run_of(&self, Setup { source, tests }: Setup) -> [&Observation; 3] {
        [&self.steady, &self.shared[source], &self.variants[tests][source]]
    }

    /// A side as its own build would test it.
    pub fn native(&self, rev: Rev) -> [&Observation; 3] {
        self.run_of(Setup { source: rev, tests: rev })
    }

    /// The "before" and the "after" of a view.
    pub fn view(&self, view: View) -> Both<Vec<&Observation>> {
        Both::from_fn(|rev| match view {
            View::Commit => self.native(rev).into(),
            View::Source => {
                self.native(rev).into_iter().chain([&self.variants[rev.other()][rev]]).collect()
            }
            View::TestsOnOld => self.run_of(Setup { source: Rev::Old, tests: rev }).into(),
            View::TestsOnNew => self.run_of(Setup { source: Rev::New, tests: rev }).into(),
        })
    }

    pub fn usage(&self, setup: Setup, id: RoutineId) -> Usage {
        self.run_of(setup)
            .into_iter()
            .filter_map(|it| it.usages.get(&id))
            .fold(Usage::default(), Usage::join)
    }
}

impl Lane {
    fn run(lab: &Lab, tests: Rev, done: &AtomicUsize) -> Result<Self> {
        let sampling = first_sampling(lab.catalog);
        let mut lane = Lane::default();
        for (position, unit) in lab.scope.units.iter().enumerate() {
            let mut bench = Bench::new(lab, position, tests, Isolation::NewJvm);
            let mut observe = |source: Rev, are_variants: bool, into: &mut Observation| {
                let setup = Setup { source, tests };
                let suite = if are_variants { Suite::Variants(tests) } else { Suite::Shared };
                let roots = lab.roots(position, setup, are_variants)?;
                bench.run(source, roots, &sampling, &mut |result| {
                    into.add(lab, position, setup, suite, result);
                    lab.job.progress.advance(done.fetch_add(1, Ordering::Relaxed) + 1, None);
                })
            };
            if unit.has_other_source {
                observe(tests, false, &mut lane.shared)?;
            } else if tests == Rev::New {
                observe(tests, false, &mut lane.steady)?;
            }
            for source in Rev::BOTH {
                observe(source, true, &mut lane.variants[source])?;
            }
            let mut changed = lab.catalog.all().filter(|&id| lab.catalog.is_changed_main(id));
            lane.initializes_with_change |=
                changed.any(|id| bench.tracker.ran_in_initializer(lab.catalog.entry_number(id)));
            lab.spared.learn(position, tests, bench.tracker);
        }
        [&mut lane.steady, &mut lane.shared, &mut lane.variants.old, &mut lane.variants.new]
            .into_iter()
            .for_each(Observation::finish);
        Ok(lane)
    }
}
