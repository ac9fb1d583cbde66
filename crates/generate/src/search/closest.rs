//! Cuts tests down to what keeps each of them close to its goal.

use mendel_jvm::invoke::Wanted;

use crate::error::Result;
use crate::finish::shrink;
use crate::lab::{Ending, Invokers, Orders, Outcome, Trial};
use crate::sequence::Sequence;
use crate::subject::Subject;

/// A plainer value is not worth a longer run than this.
const LITTLE_FUEL: u32 = 2_000;

/// The invokers must have the subject's coverage probes loaded. There is one goal for each test.
/// With `keeps_ending`, a test that throws or is stopped does so afterwards too.
pub(crate) fn minimise(
    invokers: &mut Invokers,
    subject: &Subject,
    (tests, goals): (&mut [Sequence], &[usize]),
    keeps_ending: bool,
) -> Result<()> {
    let mut bars = vec![-1.0; subject.goals.len()];
    goals.iter().for_each(|&goal| bars[goal] = f32::INFINITY);
    let (catalogue, fuel) = (&subject.catalogue, subject.help.fuel());
    let orders = Orders { catalogue, bars: &bars, fuel, wanted: Wanted::default() };
    let originals = invokers.run(&Vec::from_iter(tests.iter().map(Trial::from)), orders)?;
    let is_sound = |it: &Outcome| matches!(it.ending, Ending::Returned | Ending::Threw { .. });
    let distance =
        |it: &Outcome, goal| Some(it.approaches.iter().find(|it| it.goal == goal)?.distance);
    shrink(tests, catalogue, |candidates| {
        let trials = Vec::from_iter(candidates.iter().map(|it| Trial::from(&it.1)));
        let outcomes = invokers.run(&trials, orders)?;
        let holds = |(&(index, _), outcome): (&(usize, Sequence), Outcome)| {
            let (original, goal) = (&originals[index], goals[index]);
            let distances = distance(&outcome, goal).zip(distance(original, goal));
            distances.is_some_and(|(now, was)| now <= was)
                && outcome.fuel <= original.fuel.max(LITTLE_FUEL)
                && (outcome.ending == original.ending || is_sound(&outcome) && !keeps_ending)
        };
        Ok(candidates.iter().zip(outcomes).map(holds).collect())
    })
}
