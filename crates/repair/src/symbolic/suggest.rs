//! Reads one failing run for solutions that are worth a run of their own.

use mendel_java::value::Value;
use mendel_symbolic::expr::{Assignment, InputId};
use mendel_symbolic::run::{DecisionKind, Origin};

use super::check::compares;
use super::doubt::Doubt;
use super::freedom::{Freedom, Liberty};
use super::guess::guesses;
use super::hints::Pointing;
use super::rank::{Ranking, Solution};
use super::tracer::Traced;
use super::turn::{Aim, Turner};

pub struct Suggester<'s, 'a> {
    pub freedom: &'s Freedom,
    pub ranking: &'s Ranking<'s, 'a>,
    pub turner: Turner,
}

impl Suggester<'_, '_> {
    /// Solutions that go on from `so_far`, with which `traced` was run.
    pub fn suggest(&mut self, traced: &mut Traced, so_far: &Solution) -> Vec<Solution> {
        let Some(check) = traced.check() else { return Vec::new() };
        let mut found = if so_far.changes.is_empty() { self.guessed(traced) } else { Vec::new() };
        let suspects = check.suspects(traced.slicer());
        let aim = Aim::Check { start: check.decisions.start };
        for liberty in [Liberty::Expected, Liberty::NewTerm, Liberty::BesideResult] {
            if liberty == Liberty::BesideResult && !found.is_empty() {
                break;
            }
            let free = self.free(traced, &[liberty], so_far);
            for suspects in &suspects {
                let turned = self.turner.turn(&mut traced.run, suspects, &free, aim);
                found
                    .extend(turned.iter().map(|change| self.extended(traced, so_far, change, aim)));
                if !turned.is_empty() {
                    break;
                }
            }
        }
        let own = self.own_branches(traced, check.decisions.start);
        let free = self.free(traced, &[Liberty::Expected, Liberty::Steering], so_far);
        for change in self.turner.turn(&mut traced.run, &own, &free, Aim::OtherBranch) {
            found.push(self.extended(traced, so_far, &change, Aim::OtherBranch));
        }
        found.retain(|solution| !solution.changes.is_empty());
        found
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

    fn guessed(&self, traced: &Traced) -> Vec<Solution> {
        let free = self.free(traced, &[Liberty::Expected, Liberty::Steering], &Solution::default());
        let literal = |input: InputId| traced.unknown(input).zip(traced.recorded(input));
        guesses(self.ranking.hints, &Vec::from_iter(free.into_iter().filter_map(literal)))
    }

    /// `so_far` with the solver's further changes; without any change if one cannot be written.
    fn extended(
        &self,
        traced: &Traced,
        so_far: &Solution,
        change: &Assignment,
        aim: Aim,
    ) -> Solution {
        let mut solution = so_far.clone();
        for (input, value) in change {
            let values = traced.recorded(*input).zip(traced.value(*input, value));
            let Some((id, (present, new))) = traced.unknown(*input).zip(values) else {
                return Solution::default();
            };
            let old = solution.changes.remove(&id).map_or(present, |(old, _)| old);
            solution.doubt = solution.doubt.or(self.doubt(id, &old, &new, aim));
            solution.changes.extend((old != new).then_some((id, (old, new))));
        }
        solution
    }

    fn doubt(&self, id: usize, old: &Value, new: &Value, aim: Aim) -> Option<Doubt> {
        let pointing = match self.freedom.is_named_by_user {
            true => Pointing::Exactly,
            false => self.ranking.pointing(id, old, new),
        };
        let is_pointed_at = pointing > Pointing::Not;
        // A flag has no other value than its opposite.
        let is_flag = matches!(new, Value::Boolean { .. });
        if aim == Aim::OtherBranch && !(is_flag && is_pointed_at) {
            Some(Doubt::OtherBranch)
        } else if self.freedom.of(id, true) == Some(Liberty::BesideResult) && !is_pointed_at {
            Some(Doubt::BesideResult)
        } else {
            (self.freedom.copies.contains(&id) && pointing < Pointing::Exactly)
                .then_some(Doubt::CopyOfInput)
        }
    }
}
