//! Turns the solutions into proposals, best first, and says which of them need a choice.

use std::cmp::Reverse;

use mendel_java::value::Value;

use super::doubt::Doubt;
use super::explore::Reach;
use super::freedom::Freedom;
use super::hints::Pointing;
use super::rank::{Ranking, Solution, digits, turns};
use super::wrappable::is_arithmetic;
use crate::proposal::{Proposal, intent};
use crate::scene::Scene;

/// A fraction that grows by more digits than this is more likely a fit than a constant.
const MOST_ADDED_DIGITS: usize = 2;
/// So is one with more digits than this, where nothing in the change points to it.
const MOST_UNEXPLAINED_DIGITS: usize = 3;

pub struct Offer<'o, 'a> {
    pub scene: &'a Scene<'a>,
    pub ranking: &'o Ranking<'o, 'a>,
    pub freedom: &'o Freedom,
}

impl Offer<'_, '_> {
    /// How far the test gets with a solution counts before all else.
    pub fn proposals(&self, mut found: Vec<(Reach, Solution)>) -> Vec<Proposal> {
        found.sort_by_key(|(reach, solution)| (Reverse(*reach), self.ranking.rank(solution)));
        let is_close_call = found.split_first().is_some_and(|((reach, first), others)| {
            others
                .iter()
                .any(|(other_reach, other)| other_reach == reach && self.is_rival(first, other))
        });
        let mut proposals: Vec<Proposal> = Vec::new();
        for (_, solution) in &found {
            let Some(mut proposal) = self.edit(solution) else { continue };
            let own_doubt = solution.doubt.or_else(|| self.doubt_about_values(solution));
            // Candidates are later sorted by intent, which must keep this order.
            let most = proposals.last().map_or(intent::WHOLE, |last| last.intent);
            proposal.intent =
                proposal.intent.min(own_doubt.map_or(most, |_| most.min(intent::LOOSENED)));
            let doubt = own_doubt.or(is_close_call.then_some(Doubt::CloseCall));
            proposal.choice = proposal.choice.or(doubt.map(|doubt| doubt.reason().into()));
            proposals.push(proposal);
        }
        proposals
    }

    fn is_rival(&self, first: &Solution, other: &Solution) -> bool {
        let (rank, other_rank) = (self.ranking.rank(first), self.ranking.rank(other));
        // Where a text is cut into its parts makes no difference to anyone.
        let is_number = first.changes.values().any(|(old, _)| old.as_float().is_some());
        // That another branch already has the new value is hardly chance.
        let is_at_hand = other.doubt == Some(Doubt::OtherBranch) && rank.is_not_dictated;
        let is_wider = first.changes.keys().all(|id| other.changes.contains_key(id));
        !is_wider && (is_at_hand || (is_number && rank.is_near(other_rank)))
    }

    fn doubt_about_values(&self, solution: &Solution) -> Option<Doubt> {
        let doubt = |(id, (old, new)): (&usize, &(Value, Value))| {
            let (unknown, is_known) = (&self.ranking.unknowns[*id], self.ranking.hints.is_known());
            let (is_new_term, mirrors) = (unknown.is_new_term(), self.freedom.mirrors_the_code);
            let is_operand = unknown.node.parent().is_some_and(is_arithmetic) && !is_new_term;
            let is_odd =
                new.as_integer().is_none() && digits(new) > digits(old).max(2) + MOST_ADDED_DIGITS;
            match self.ranking.pointing(*id, old, new) {
                Pointing::Exactly => None,
                _ if is_odd => Some(Doubt::OddValue),
                _ if is_known && is_operand && turns(old, new) => Some(Doubt::Turned),
                Pointing::Away if is_new_term => is_known.then_some(Doubt::BareTerm),
                Pointing::Away => mirrors.then_some(Doubt::StillInCode),
                Pointing::Not if is_known && mirrors && new.as_integer().is_none() => {
                    (digits(new) > MOST_UNEXPLAINED_DIGITS).then_some(Doubt::OddValue)
                }
                _ => None,
            }
        };
        solution.changes.iter().find_map(doubt).filter(|_| !self.freedom.is_named_by_user)
    }

    fn edit(&self, solution: &Solution) -> Option<Proposal> {
        let part = |(id, (old, new)): (&usize, &(Value, Value))| {
            self.ranking.unknowns[*id].change(self.scene, old, new)
        };
        let parts: Vec<Proposal> = solution.changes.iter().map(part).collect::<Option<_>>()?;
        let mut summaries = Vec::from_iter(parts.iter().map(|part| part.summary.as_str()));
        summaries.dedup();
        let mut proposal = Proposal { summary: summaries.join("; "), ..Proposal::all_of(parts)? };
        proposal.rebuilds.extend(self.freedom.builders.iter().cloned());
        Some(proposal)
    }
}
