//! Values for a parameter that no old argument fills.

use std::sync::Arc;

use mendel_java::sequence::{Operation, Slot, Term};
use mendel_java::types::Type;

use super::scope::spelling;
use crate::calls::fix::{Footing, Offer, cheapest};
use crate::calls::problem::Problem;

const MOST_VALUES: usize = 8;
const MOST_FROM_SCOPE: usize = 3;

impl Problem<'_> {
    /// For the operand at `position` of `user`, which is its receiver if it has one.
    pub fn added_values(
        &self,
        wanted: &Type,
        user: &Arc<Operation>,
        position: usize,
    ) -> Vec<Offer> {
        let key = (wanted.clone(), Arc::clone(user), position);
        let mut known = self.added.borrow_mut();
        known.entry(key).or_insert_with(|| self.gather(wanted, user, position)).clone()
    }

    fn gather(&self, wanted: &Type, user: &Operation, position: usize) -> Vec<Offer> {
        let Some(index) = position.checked_sub(usize::from(user.has_receiver())) else {
            return self.at_hand(wanted, "");
        };
        let name = &user.parameters[index].name;
        let sources = [
            (self.used_inside(wanted, user, index), "which the old code used inside"),
            (Vec::from_iter(self.flag_in_old_name(wanted, user, index)), "as the old name says"),
            (self.declared_defaults(wanted, user, index), "which is its class's default"),
            (self.whole_extents(wanted, name), "to take in the whole argument"),
            (self.passed_by_callers(wanted, user, index), "as main code's callers do"),
            (Vec::from_iter(self.flag_for_old_code(user, index)), "under which the old code runs"),
            (self.neutral_values(wanted, name), "which is a guess"),
        ];
        let noted = sources.into_iter().flat_map(|(offers, source)| {
            offers.into_iter().filter(|it| self.can_write(&it.term)).map(move |offer| {
                let note = format!("passes {}{}, {source}", offer.term, for_parameter(name));
                offer.noting(note)
            })
        });
        cheapest(noted.chain(self.at_hand(wanted, name)).collect(), MOST_VALUES)
    }

    fn at_hand(&self, wanted: &Type, name: &str) -> Vec<Offer> {
        const MOST_SITES_ASKED: usize = 8;
        let sites = self.sites.iter().filter(|site| site.is_call()).take(MOST_SITES_ASKED);
        let found: Vec<_> =
            sites.map(|site| self.world.values_in_scope(*site, wanted, name)).collect();
        let offer = |rank: usize| {
            let (node, fit) = found
                .iter()
                .filter_map(|values| values.get(rank))
                .min_by(|a, b| b.1.total_cmp(&a.1))?;
            let term = Term::Input(Slot::InScope { name: name.into(), rank }, wanted.clone());
            let footing = if *fit >= 0.5 { Footing::Clear } else { Footing::Guess };
            let note = format!(
                "passes {}{}, from the test's own code",
                spelling(*node),
                for_parameter(name)
            );
            Some(Offer::new(term, 0.45 - 0.3 * fit + 0.01 * rank as f64, footing).noting(note))
        };
        (0..MOST_FROM_SCOPE).filter_map(offer).collect()
    }
}

fn for_parameter(name: &str) -> String {
    if name.is_empty() { String::new() } else { format!(" for {name}") }
}
