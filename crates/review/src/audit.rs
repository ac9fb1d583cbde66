//! The yardstick for a review: whether any value at all differs, with no sampling and no judgement.

use crate::builds::Builds;
use crate::code::Catalog;
use crate::error::Result;
use crate::job::Job;
use crate::lab::{Bench, Isolation, Lab, Sampling, Setup};
use crate::observe::{Observation, Seen};
use crate::scope::Scope;
use crate::sides::{Both, Rev};
use crate::test_key::Suite;

/// Records every call of the changed methods under the shared tests, twice on each source. It is
/// true if a result, an exception or a written value differs between the sources and not within them.
pub fn changes_any_value(job: &Job) -> Result<bool> {
    let builds = Builds::make(job)?;
    let catalog = Catalog::new(builds.programs()?);
    let scope = Scope::of(job, &builds, &catalog)?;
    let lab = Lab::prepare(job, &builds, &catalog, &scope)?;
    let sampling = |id| {
        Sampling::in_every_test(if catalog.is_changed_main(id) { i32::MAX as u32 } else { 0 }, true)
    };
    let mut runs: Both<[Observation; 2]> = Both::default();
    for unit in 0..scope.units.len() {
        let mut bench = Bench::new(&lab, unit, Rev::New, Isolation::FreshLoader);
        for (source, round) in [(Rev::Old, 0), (Rev::New, 0), (Rev::New, 1), (Rev::Old, 1)] {
            let setup = Setup { source, tests: Rev::New };
            let into = &mut runs[source][round];
            bench.run(source, lab.roots(unit, setup, false)?, &sampling, &mut |result| {
                into.add(&lab, unit, setup, Suite::Shared, result)
            })?;
        }
    }
    let differs = |(test, seen): (_, &Seen)| {
        let mut changed = seen
            .prints()
            .iter()
            .map(|print| print.routine)
            .filter(|&id| catalog.is_changed_main(id));
        changed.any(|id| {
            let outputs = runs.map(|rounds| {
                rounds.each_ref().map(|run| {
                    run.tests
                        .get::<std::sync::Arc<_>>(test)
                        .and_then(|it| Some(it.print(id)?.outputs))
                })
            });
            outputs.iter().all(|[first, second]| first == second) && outputs.old != outputs.new
        })
    };
    Ok(runs.new[0].tests.iter().any(differs))
}
