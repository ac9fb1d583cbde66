//! Reads one failing run for solutions that are worth a run of their own.

use std::collections::BTreeMap;

use mendel_symbolic::expr::{Assignment, Domain, InputId};
use mendel_symbolic::run::{DecisionKind, Origin};

use super::check::compares;
use super::freedom::{Freedom, Liberty};
use super::hints::{Hints, Pointing};
use super::rank::{OTHER_BRANCH, Ranking, Solution};
use super::tracer::Traced;
use super::turn::{Aim, Turner};

const MOST_SINGLE_EDITS: usize = 6;
const BESIDE_RESULT: &str =
    "the literal is applied to a result of the code, so it may not be an expectation";

pub struct Suggester<'s, 'a> {
    pub freedom: &'s Freedom,
    pub ranking: &'s Ranking<'s, 'a>,
    pub turner: Turner,
}

impl Suggester<'_, '_> {
    /// Solutions that go on from `so_far`, with which `traced` was run.
    pub fn suggest(&mut self, traced: &mut Traced, so_far: &Solution) -> Vec<Solution> {
        let Some(check) = traced.check() else { return Vec::new() };
        let mut found = if so_far.changes.is_empty() { self.dictated(traced) } else { Vec::new() };
        let suspects = check.suspects(traced.slicer());
        let aim = Aim::Check { start: check.decisions.start };
        for liberty in [Liberty::Expected, Liberty::NewTerm, Liberty::BesideResult] {
            if liberty == Liberty::BesideResult && !found.is_empty() {
                break;
            }
            let free = self.free(traced, &[liberty], so_far);
            for suspects in &suspects {
                let turned = self.turner.turn(&mut traced.run, suspects, &free, aim);
                found.extend(
                    turned.iter().map(|change| self.extended(traced, so_far, change, None)),
                );
                if !turned.is_empty() {
                    break;
                }
            }
        }
        let own = self.own_branches(traced, check.decisions.start);
        let free = self.free(traced, &[Liberty::Expected, Liberty::Steering], so_far);
        for change in self.turner.turn(&mut traced.run, &own, &free, Aim::OtherBranch) {
            found.push(self.extended(traced, so_far, &change, Some(OTHER_BRANCH)));
        }
        found.retain(|solution| !solution.changes.is_empty());
        found
    }

    /// The very edits that main code got: all together, and each by itself.
    fn dictated(&self, traced: &Traced) -> Vec<Solution> {
        let hints: &Hints = self.ranking.hints;
        let free = self.free(traced, &[Liberty::Expected, Liberty::Steering], &Solution::default());
        let edit = |input: &InputId| {
            let old = traced.recorded(*input)?;
            let new = hints.successor(&old)?;
            Some((traced.unknown(*input)?, (old, new)))
        };
        let all: BTreeMap<_, _> = free.iter().filter_map(edit).collect();
        let singles = all
            .iter()
            .take(MOST_SINGLE_EDITS)
            .map(|(id, change)| BTreeMap::from([(*id, change.clone())]));
        let sets: Vec<_> = singles.chain([all.clone()]).collect();
        let builders = &self.freedom.builders;
        sets.into_iter()
            .map(|changes| Solution { changes, doubt: None, builders: builders.clone() })
            .collect()
    }

    /// The inputs of this run that may change. Those that the change points to come first.
    fn free(&self, traced: &Traced, liberties: &[Liberty], so_far: &Solution) -> Vec<InputId> {
        let is_free = |(_, id): &(InputId, usize)| {
            let liberty = self.freedom.of(*id, !so_far.changes.is_empty());
            liberty.is_some_and(|liberty| liberties.contains(&liberty))
        };
        let mut free: Vec<InputId> =
            traced.unknowns().filter(is_free).map(|(input, _)| input).collect();
        free.sort_by_cached_key(|input| {
            let old = traced.recorded(*input);
            let pointing = traced
                .unknown(*input)
                .zip(old)
                .map(|(id, old)| self.ranking.pointing(id, &old, &old));
            std::cmp::Reverse(pointing)
        });
        free
    }

    /// The decisions of the expectation's own code, latest first.
    fn own_branches(&self, traced: &Traced, before: usize) -> Vec<usize> {
        let is_own = |at: &usize| {
            let decision = &traced.run.path[*at];
            let is_building = decision.crossing.is_some_and(|call| {
                self.freedom.building_sites.contains(&traced.run.crossings[call].site)
            });
            decision.kind != DecisionKind::Guard
                && (is_building
                    || (decision.site.origin == Origin::Test && !compares(traced.slicer(), *at)))
        };
        (0..before).rev().filter(is_own).collect()
    }

    fn extended(
        &self,
        traced: &Traced,
        so_far: &Solution,
        change: &Assignment,
        doubt: Option<&'static str>,
    ) -> Solution {
        let mut solution = Solution { builders: self.freedom.builders.clone(), ..so_far.clone() };
        for (input, value) in change {
            let known = traced.run.exprs.input(*input);
            let values = traced.recorded(*input).zip(traced.value(*input, value));
            let Some((id, (present, new))) = traced.unknown(*input).zip(values) else {
                return Solution::default();
            };
            let old = solution.changes.remove(&id).map_or(present, |(old, _)| old);
            let is_plain = self.ranking.pointing(id, &old, &new) > Pointing::Not
                || self.freedom.is_named_by_user;
            let is_beside_result = self.freedom.of(id, true) == Some(Liberty::BesideResult);
            // A flag has no other value than its opposite.
            let steers = doubt.filter(|_| known.domain != Domain::Boolean || !is_plain);
            let own = steers.or((is_beside_result && !is_plain).then_some(BESIDE_RESULT));
            solution.doubt = solution.doubt.or(own);
            solution.changes.extend((old != new).then_some((id, (old, new))));
        }
        solution
    }
}
