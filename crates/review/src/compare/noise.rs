//! What differs between two runs of one test on the same source: clocks, random numbers, identity
//! hashes, and all that depends on them.

use std::collections::{BTreeMap, BTreeSet};

use super::gaps::{Gap, Spot, at_entry, at_exit};
use super::pairing::{Calls, pairs};
use crate::code::RoutineId;
use crate::lab::Lab;
use crate::stream::{Path, Step};

#[derive(Default)]
pub struct Noise {
    /// Even the number of their calls varies.
    erratic: BTreeSet<RoutineId>,
    places: BTreeMap<RoutineId, BTreeSet<(Spot, Path)>>,
}

impl Noise {
    pub fn learn(&mut self, lab: &Lab, first: &Calls, again: &Calls) {
        for (&id, calls) in first {
            let Some(others) = again.get(&id).filter(|others| others.len() == calls.len()) else {
                self.erratic.insert(id);
                continue;
            };
            // The sources' calls are paired by their inputs, which noise can pair wrongly.
            let alike = pairs(lab.frame(id), calls, others).into_iter().map(|it| (it.old, it.new));
            let in_turn = calls.iter().zip(others).map(|(a, b)| (&a.call, &b.call));
            for (a, b) in in_turn.chain(alike).filter(|(a, b)| a.bytes != b.bytes) {
                let gaps =
                    at_entry(lab.frame(id), a, b).into_iter().chain(at_exit(lab.frame(id), a, b));
                for gap in gaps {
                    self.places
                        .entry(id)
                        .or_default()
                        .insert((gap.spot, of_any_element(&gap.path)));
                }
            }
        }
    }

    pub fn is_erratic(&self, id: RoutineId) -> bool {
        self.erratic.contains(&id)
    }

    /// A part of what varies is as little to be trusted as the whole around it.
    pub fn covers(&self, id: RoutineId, gap: &Gap) -> bool {
        let path = of_any_element(&gap.path);
        let mut places = self.places.get(&id).into_iter().flatten();
        places.any(|(spot, noisy)| {
            *spot == gap.spot && (noisy.starts_with(&path) || path.starts_with(noisy))
        })
    }

    pub fn spots(&self) -> impl Iterator<Item = (RoutineId, Spot)> {
        self.places.iter().flat_map(|(&id, places)| places.iter().map(move |(spot, _)| (id, *spot)))
    }
}

fn of_any_element(path: &[Step]) -> Path {
    path.iter().map(|step| if let Step::Index(_) = step { Step::Index(0) } else { *step }).collect()
}
