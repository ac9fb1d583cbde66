//! A loop gets items of another type, which wrap the old ones or can be turned into them.

use mendel_java::sequence::{Slot, Term};
use mendel_java::syntax::Node;
use mendel_java::types::Type;

use crate::calls::fix::{Fix, How, Offer};
use crate::calls::values::conversions;
use crate::calls::world::World;

pub fn fixes(world: &World, old: &Type, new: &Type, sites: &[Node]) -> Vec<Fix> {
    let Some(site) = sites.first() else { return Vec::new() };
    let fix = |way: Offer| {
        let summary = format!("the items are now {new} and no longer {old}; reads {}", way.term);
        Fix::new(How::Items(way.term), way.footing, summary, "it gives the old item back")
            .costing(way.cost)
    };
    let item = Term::Input(Slot::Result, new.clone());
    conversions(world, *site, &item, site.name(), old).into_iter().map(fix).collect()
}
