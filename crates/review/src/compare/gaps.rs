//! Where two calls of one method differ.

use crate::stream::{Call, Frame, Path, Slot, Step, Value, contrast};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Spot {
    /// The result or the exception.
    Outcome,
    Slot(usize),
}

#[derive(Clone, PartialEq)]
pub struct Gap {
    pub spot: Spot,
    pub path: Path,
    pub was: Value,
    pub now: Value,
}

impl Gap {
    /// Whether only digests differ, which leaves no values to show.
    pub fn is_hidden(&self) -> bool {
        self.path.last() == Some(&Step::Rest)
            && !(self.spot == Spot::Outcome && self.now.size().is_some())
    }
}

pub fn at_entry(frame: Frame, old: &Call, new: &Call) -> Vec<Gap> {
    let slots = old.entry.iter().zip(&new.entry).take(frame.shared_slots).enumerate();
    slots.flat_map(|(position, (old, new))| between(Spot::Slot(position), *old, *new)).collect()
}

/// In the outcome, and in the slots that either call wrote.
pub fn at_exit(frame: Frame, old: &Call, new: &Call) -> Vec<Gap> {
    let mut written =
        Vec::from_iter(old.changes.iter().chain(&new.changes).map(|(position, _)| *position));
    written.retain(|&position| position < frame.shared_slots);
    written.sort_unstable();
    written.dedup();
    let in_slot = |position: usize| {
        Some(between(Spot::Slot(position), old.at_exit(position)?, new.at_exit(position)?))
    };
    let mut gaps = between(Spot::Outcome, old.outcome, new.outcome);
    gaps.extend(written.into_iter().filter_map(in_slot).flatten());
    gaps
}

fn between(spot: Spot, old: Slot, new: Slot) -> Vec<Gap> {
    if old.bytes == new.bytes {
        return Vec::new();
    }
    let (old, new) = (old.value(), new.value());
    let gaps = contrast(&old, &new, spot == Spot::Outcome).into_iter();
    gaps.map(|(path, was, now)| Gap { spot, path, was: was.clone(), now: now.clone() }).collect()
}
