//! How closely the first run looks at each method. The samples are shared out, so that a small
//! project or change is seen in full, and a large one in the time of a few test runs.

use crate::code::{Catalog, RoutineId};
use crate::lab::Sampling;

const MOST_CALLS: u32 = 200;
const LEAST_CALLS: u32 = 8;
/// In one test, for all unchanged methods together.
const CALLS_OF_UNCHANGED: u32 = 10_000;
/// An unchanged method's budget lasts for about so many tests.
const FULL_TESTS: u32 = 25;
/// In one run, for all changed methods together.
const BUDGET_OF_CHANGED: u32 = 30_000;

pub fn first_sampling(catalog: &Catalog) -> impl Fn(RoutineId) -> Sampling {
    let share = |whole: u32, among: usize| whole / among.max(1) as u32;
    let calls =
        share(CALLS_OF_UNCHANGED, catalog.main_methods().count()).clamp(LEAST_CALLS, MOST_CALLS);
    let unchanged = Sampling { calls, is_fine: false, budget: FULL_TESTS * calls };
    let budget =
        share(BUDGET_OF_CHANGED, catalog.all().filter(|&id| catalog.is_changed_main(id)).count());
    let changed = Sampling {
        calls: MOST_CALLS,
        is_fine: budget >= MOST_CALLS,
        budget: budget.max(unchanged.budget),
    };
    move |id| match catalog.is_changed_main(id) {
        _ if !catalog.get(id).is_comparable => Sampling::default(),
        true => changed,
        false => unchanged,
    }
}
