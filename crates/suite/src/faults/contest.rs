//! The earlier tests on the old code against the later ones on the new, under the faults that both
//! sides have in common.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use mendel_jvm::Selector;
use serde::{Deserialize, Serialize};

use super::bench::FaultBench;
use crate::error::Result;
use crate::side::Place;

const MOST_FAULTS: usize = 300;

/// What to look for.
pub struct Aim<'a> {
    /// Faults in methods of these names are tried first.
    pub methods: &'a BTreeSet<String>,
    /// Whether only faults count that the later tests do not even run into.
    pub only_unreached: bool,
    pub stops_at_loss: bool,
    pub budget: Duration,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    pub tried: usize,
    pub caught_before: usize,
    /// Of those that were caught before.
    pub still_caught: usize,
    pub lost: Option<SmallFault>,
}

/// One that the earlier tests catch and the later ones do not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SmallFault {
    /// On the new side.
    pub place: Place,
    pub code: String,
    /// Such as `a sign reversed`.
    pub change: String,
    /// Whether the later tests run into it at all.
    pub is_reached: bool,
}

type Party<'a, 'side> = (&'a mut FaultBench<'side>, &'a [Selector]);

/// `None` if either side fails without any fault.
pub fn contest((old, earlier): Party, (new, later): Party, aim: &Aim) -> Result<Option<Score>> {
    let Some(felt_before) = old.felt_by(earlier)? else { return Ok(None) };
    let Some(felt_now) = new.felt_by(later)? else { return Ok(None) };
    let sites = felt_before.iter().filter_map(|&fault| old.sites.get(fault as usize));
    let classes = BTreeSet::from_iter(sites.map(|site| site.method.owner.clone()));
    let twins = new.identities(&classes);
    let pairs =
        old.identities(&classes).into_iter().filter(|(_, fault)| felt_before.contains(fault));
    let mut pairs =
        Vec::from_iter(pairs.filter_map(|(identity, fault)| Some((fault, *twins.get(&identity)?))));
    pairs.retain(|(_, twin)| !(aim.only_unreached && felt_now.contains(twin)));
    // Within each rank the order is scattered, so that a budget does not end in one class.
    pairs.sort_by_key(|&(fault, twin)| {
        let is_named = aim.methods.contains(&old.sites[fault as usize].method.name);
        (!is_named, felt_now.contains(&twin), fault.wrapping_mul(0x9E37_79B9))
    });
    let (mut score, started) = (Score::default(), Instant::now());
    for (fault, twin) in pairs.into_iter().take(MOST_FAULTS) {
        if started.elapsed() > aim.budget || (aim.stops_at_loss && score.lost.is_some()) {
            break;
        }
        score.tried += 1;
        if !old.fails_with(earlier, Some(fault), false)? {
            continue;
        }
        let is_reached = felt_now.contains(&twin);
        if is_reached && new.fails_with(later, Some(twin), false)? {
            (score.caught_before, score.still_caught) =
                (score.caught_before + 1, score.still_caught + 1);
        } else if score.lost.is_some() {
            score.caught_before += 1;
        } else if old.fails_with(earlier, Some(fault), true)?
            && !old.fails_with(earlier, None, true)?
            && !new.fails_with(later, Some(twin), true)?
        {
            let change = new.sites[twin as usize].change.to_owned();
            score.caught_before += 1;
            score.lost =
                new.place(twin).map(|(place, code)| SmallFault { place, code, change, is_reached });
        }
    }
    Ok(Some(score))
}
