//! The search for values with which a check holds. Each run suggests solutions; the best is tried
//! on the JVM, and a run that still fails there suggests the next ones.

use std::collections::BTreeSet;
use std::time::Instant;

use mendel_java::value::Value;
use mendel_jvm::Verdict;
use mendel_symbolic::run::Site;

use super::check::{Check, beyond};
use super::freedom::Freedom;
use super::pinning::loosens_nothing;
use super::rank::{Ranking, Solution};
use super::slice::Slice;
use super::suggest::Suggester;
use super::tracer::{Traced, Tracer};
use crate::error::Result;

const MOST_RUNS: usize = 32;
/// Once the whole test passes, a few more runs look for rivals.
const RUNS_FOR_RIVALS: usize = 2;

/// How far the test gets with a solution; more is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reach {
    passes: bool,
    /// Calls of assertions and main code after the check, if the test fails later.
    steps: usize,
    /// Rows of a parameterized test that pass.
    invocations: usize,
}

enum Trial {
    Past(Reach),
    StillFails,
    /// The test fails earlier, or no longer does all that it did.
    Astray,
}

pub struct Explorer<'e, 'a> {
    pub tracer: &'e Tracer<'e, 'a>,
    pub ranking: &'e Ranking<'e, 'a>,
    pub deadline: Instant,
}

impl Explorer<'_, '_> {
    /// `first` is the run without any change; `course` is what it did up to its failure.
    pub fn explore(
        &self,
        suggester: &mut Suggester,
        mut first: Traced,
        course: &[Site],
    ) -> Result<Vec<(Reach, Solution)>> {
        let mut queue = suggester.suggest(&mut first, &Solution::default());
        let mut tried: Vec<Solution> = Vec::new();
        let mut found: Vec<(Reach, Solution)> = Vec::new();
        let mut runs_left = MOST_RUNS;
        while runs_left > 0 && Instant::now() < self.deadline {
            let is_new = |next: &Solution| tried.iter().all(|known| known.changes != next.changes);
            queue.retain(|next| is_new(next) && !adds_to_one_of(next, &found));
            let best = (0..queue.len()).min_by_key(|at| self.ranking.rank(&queue[*at]));
            let Some(solution) = best.map(|at| queue.remove(at)) else { break };
            runs_left -= 1;
            tried.push(solution.clone());
            let Some(mut traced) = self.tracer.run(&solution)? else { continue };
            match self.judge(&first, &traced, course, &solution) {
                Trial::Past(reach)
                    if (self.follows_texts(&solution) || loosens_nothing(&traced, &solution))
                        && keeps_inputs(&traced, &solution, suggester.freedom) =>
                {
                    if reach.passes {
                        runs_left = runs_left.min(RUNS_FOR_RIVALS);
                    }
                    found.push((reach, solution));
                }
                Trial::StillFails => queue.extend(suggester.suggest(&mut traced, &solution)),
                Trial::Past(_) | Trial::Astray => {}
            }
        }
        Ok(found)
    }

    /// Whether it only gives texts the very edits that main code got, and cuts none short. Nothing
    /// holds a text in place in a check of a part, but these edits cannot loosen that check.
    fn follows_texts(&self, solution: &Solution) -> bool {
        let is_other_text = |(old, new): &(Value, Value)| {
            let texts = old.as_string().zip(new.as_string());
            texts.is_some_and(|(old, new)| !old.to_string().contains(&new.to_string()))
        };
        solution.changes.values().all(is_other_text) && !self.ranking.rank(solution).is_not_dictated
    }

    fn judge(
        &self,
        first: &Traced,
        traced: &Traced,
        course: &[Site],
        solution: &Solution,
    ) -> Trial {
        let steps_of = |traced: &Traced| {
            beyond(
                traced.slicer(),
                course,
                traced.check().map_or(traced.run.crossings.len(), |check| check.crossings),
            )
        };
        let Some(steps) = steps_of(traced) else { return Trial::Astray };
        let passes = traced.verdict == Verdict::Passed;
        // A row's new value is given to every row here, but would be written into one.
        let is_for_one_row = solution.changes.keys().any(|id| self.ranking.unknowns[*id].is_row());
        let invocations =
            if is_for_one_row { first.passed + usize::from(passes) } else { traced.passed };
        match &traced.verdict {
            Verdict::Failed(_)
                if traced.test_frames == first.test_frames && Some(steps) <= steps_of(first) =>
            {
                Trial::StillFails
            }
            Verdict::Failed(_) => Trial::Past(Reach { passes, steps, invocations }),
            Verdict::Passed => Trial::Past(Reach { passes, steps: 0, invocations }),
            _ => Trial::Astray,
        }
    }
}

/// A literal may become an input only after the check, or on a branch that the change opens.
fn keeps_inputs(traced: &Traced, solution: &Solution, freedom: &Freedom) -> bool {
    let slice = Slice::of(traced.slicer(), &Check::at_end(&traced.run), &freedom.building_sites);
    !traced
        .unknowns()
        .any(|(input, id)| solution.changes.contains_key(&id) && slice.inputs.contains(&input))
}

/// Whether `next` makes all the changes of a solution with which the test passes, and more.
fn adds_to_one_of(next: &Solution, found: &[(Reach, Solution)]) -> bool {
    let changed: BTreeSet<_> = next.changes.keys().collect();
    let mut whole = found.iter().filter(|(reach, _)| reach.passes);
    whole.any(|(_, known)| known.changes.keys().all(|id| changed.contains(id)))
}
