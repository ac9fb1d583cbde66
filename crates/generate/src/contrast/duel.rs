//! The two revisions side by side, and what counts as a disagreement between them.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use mendel_bytecode::digest;
use mendel_java::names::simple_name;
use mendel_java::value::Value;
use mendel_jvm::invoke::{Stage, Wanted};

use super::looks::catching;
use crate::catalogue::{Catalogue, Shape};
use crate::error::Result;
use crate::finish::{ELSEWHERE, shrink};
use crate::lab::{Ending, Invokers, Orders, Outcome, Trial};
use crate::sequence::{Expr, Sequence};

const FUEL: u32 = 60_000;
/// A side that uses this up, while the other needs a thousandth of it, is taken to run for ever.
const MUCH_FUEL: u32 = 20_000_000;
/// For running a sequence again that has used up `MUCH_FUEL` on that side.
const FUEL_ONCE_ENDLESS: u32 = MUCH_FUEL / 20;

/// An identity hash stays the same within one class loader, and can order two objects either way.
const ROUNDS: usize = 6;
/// For a sequence that comes out otherwise when it is repeated, by static state or by chance.
const ROUNDS_IF_UNSTEADY: usize = 12;

const SLOW_SHRINKING: Duration = Duration::from_millis(1500);

/// How many of the sequences before a suspect are put in front of it, in one try after another.
const PRELUDES: [usize; 4] = [0, 1, 3, 8];

/// A statement is known by one byte on its way to the JVM.
const MOST_STATEMENTS: usize = u8::MAX as usize;

/// A sequence that ran before a suspect, and may have left static state behind.
pub(super) struct Earlier<'s> {
    sequence: &'s Sequence,
    /// On both sides.
    completed: usize,
    /// Whether the statement after those may have thrown on purpose.
    is_refused: bool,
}

impl<'s> Earlier<'s> {
    /// The outcomes are those of `observed`, which is `sequence` with observers.
    pub fn new(sequence: &'s Sequence, observed: &Sequence, outcomes: [&Outcome; 2]) -> Self {
        let completed = outcomes[0].completed.min(outcomes[1].completed);
        let caught = observed.statements.iter().position(|it| matches!(it.expr, Expr::Caught(_)));
        if caught.is_some_and(|at| at < completed) {
            return Self { sequence, completed: sequence.len() - 1, is_refused: true };
        }
        let refuses =
            |it: &&Outcome| matches!(it.ending, Ending::Threw { is_on_purpose: true, .. });
        Self { sequence, completed, is_refused: outcomes.iter().all(refuses) }
    }

    fn prelude(&self, catalogue: &Catalogue) -> Sequence {
        let count = self.completed.saturating_add(self.is_refused.into());
        catching(self.sequence.first(count), self.completed, catalogue)
    }
}

pub(super) struct Duel<'a, 'jvms> {
    pub catalogue: &'a Catalogue,
    pub old: &'a mut Invokers<'jvms>,
    pub new: &'a mut Invokers<'jvms>,
    /// Digests of a sequence with the class path on which it did not end.
    known_endless: HashSet<u64>,
}

/// The first statement at which the two runs part.
pub(super) fn parting(
    sequence: &Sequence,
    old: &Outcome,
    new: &Outcome,
    catalogue: &Catalogue,
) -> Option<usize> {
    let shared = old.completed.min(new.completed);
    if old.completed.max(new.completed) == usize::MAX {
        return None;
    }
    let differs = (0..shared).find(|&at| old.digests.get(at) != new.digests.get(at));
    let ends_early = |it: &Outcome, other: &Outcome| {
        let is_endless = it.ending == Ending::Exhausted && other.fuel < FUEL / 4;
        it.completed < other.completed && (is_endless || matches!(it.ending, Ending::Threw { .. }))
    };
    let is_timeless = !old.reads_clock && !new.reads_clock;
    let ends_otherwise = match (&old.ending, &new.ending) {
        (Ending::Threw { class: was, .. }, Ending::Threw { class: now, .. })
            if old.completed == new.completed =>
        {
            // Which of two oversights shows first is an accident.
            let are_accidents =
                old.crashed(sequence, catalogue) && new.crashed(sequence, catalogue);
            let says_otherwise = old.message != new.message && old.message != 0 && new.message != 0;
            // Two kinds of list refuse the same index in different words.
            let call = sequence.statements.get(shared).and_then(|it| it.expr.call());
            let is_of_jdk =
                call.is_some_and(|it| catalogue[it].is_of_jdk() && !catalogue[it].is_offered);
            !is_of_jdk && ((was != now && !are_accidents) || says_otherwise)
        }
        // Time may decide a value, or whether a call gets to its end.
        _ => is_timeless && (ends_early(old, new) || ends_early(new, old)),
    };
    let is_sure =
        |at: &usize| [old, new].iter().all(|it| it.first_random.is_none_or(|first| first > *at));
    let at = match differs {
        Some(at) => is_timeless.then_some(at),
        None => ends_otherwise.then_some(shared),
    };
    at.filter(is_sure).filter(|at| *at < sequence.len())
}

/// Whether a side ran out of fuel in the statement `at`.
pub(super) fn is_endless_at(at: usize, outcomes: [&Outcome; 2]) -> bool {
    outcomes.iter().any(|it| it.ending == Ending::Exhausted && it.completed == at)
}

impl<'a, 'jvms> Duel<'a, 'jvms> {
    pub fn new(
        catalogue: &'a Catalogue,
        old: &'a mut Invokers<'jvms>,
        new: &'a mut Invokers<'jvms>,
    ) -> Self {
        Self { catalogue, old, new, known_endless: HashSet::new() }
    }

    /// The outcomes on the old side and on the new. Some at the end may be missing.
    pub fn run(
        &mut self,
        sequences: &[&Sequence],
        bars: &[f32],
    ) -> Result<Vec<(Outcome, Outcome)>> {
        let wanted = Wanted { digests: true, ..Wanted::default() };
        let orders = Orders { catalogue: self.catalogue, bars, fuel: FUEL, wanted };
        self.new.send(0, sequences.iter().copied().map(Trial::from), orders);
        self.old.send(
            0,
            sequences.iter().copied().map(Trial::from),
            Orders { bars: &[], ..orders },
        );
        let (new, _) = self.new.receive(0, sequences.len(), wanted)?;
        let (old, _) = self.old.receive(0, sequences.len(), wanted)?;
        Ok(old.into_iter().zip(new).collect())
    }

    /// Whether the old side agrees with itself in another class loader.
    pub fn is_repeatable(&mut self, sequence: &Sequence) -> Result<bool> {
        let stage = self.old.stage().clone();
        let (first, second) =
            (self.afresh(sequence, &stage, None)?, self.afresh(sequence, &stage, None)?);
        Ok(is_alike(&first.0, &second.0))
    }

    /// Whether it parts the sides in its last statement, without what other sequences left in static fields.
    pub fn stands_alone(&mut self, sequence: &Sequence) -> Result<bool> {
        let (old, new) = (self.old.stage().clone(), self.new.stage().clone());
        let ((now, _), (was, _)) =
            (self.afresh(sequence, &new, None)?, self.afresh(sequence, &old, None)?);
        Ok(is_last(parting(sequence, &was, &now, self.catalogue), sequence))
    }

    /// The suspect, behind as much of its history as it needs to stand alone.
    pub fn self_contained(
        &mut self,
        suspect: Sequence,
        history: &[Earlier],
    ) -> Result<Option<Sequence>> {
        let mut counts = Vec::from(PRELUDES.map(|count| count.min(history.len())));
        counts.dedup();
        for count in counts {
            let mut whole = Sequence::default();
            for earlier in &history[history.len() - count..] {
                whole.append(&earlier.prelude(self.catalogue));
            }
            whole.append(&suspect);
            if whole.len() > MOST_STATEMENTS {
                break;
            }
            let stands = self.stands_alone(&whole)?;
            tracing::debug!(count, stands, statements = whole.len(), "tried a suspect alone");
            if stands {
                return Ok(Some(whole));
            }
        }
        Ok(None)
    }

    /// The plainest sequence that still stands alone, and is endless if this one is.
    pub fn minimised(&mut self, sequence: Sequence, is_endless: bool) -> Result<Sequence> {
        let (mut quickly, catalogue) = ([sequence.clone()], self.catalogue);
        let mut parts_sides = |candidates: &[(usize, Sequence)]| {
            let outcomes = self.run(&Vec::from_iter(candidates.iter().map(|it| &it.1)), &[])?;
            let parts = |(at, (_, sequence)): (usize, &(usize, Sequence))| {
                let found = outcomes.get(at).and_then(|(old, new)| {
                    let found = parting(sequence, old, new, catalogue);
                    found.filter(|&at| !is_endless || is_endless_at(at, [old, new]))
                });
                is_last(found, sequence)
            };
            Ok(candidates.iter().enumerate().map(parts).collect())
        };
        // A long document can use up the first shrinking's passes.
        (0..2).try_for_each(|_| shrink(&mut quickly, catalogue, &mut parts_sides))?;
        let [quickly] = quickly;
        if self.stands_alone(&quickly)? {
            return Ok(quickly);
        }
        let (mut slowly, deadline) = ([sequence], Instant::now() + SLOW_SHRINKING);
        shrink(&mut slowly, catalogue, |candidates| {
            let mut holds = Vec::new();
            for (_, it) in candidates {
                holds.push(
                    !holds.contains(&true) && Instant::now() < deadline && self.stands_alone(it)?,
                );
            }
            Ok(holds)
        })?;
        let [slowly] = slowly;
        Ok(slowly)
    }

    /// The two outcomes, if each side keeps to its own in one new class loader after another, and the
    /// two differ elsewhere too. All runs share a JVM, and so its hash salts.
    pub fn confirmed(&mut self, sequence: &Sequence) -> Result<Option<[Outcome; 2]>> {
        let stages = [self.old.stage().clone(), self.new.stage().clone()];
        let found = self.rounds(sequence, &stages);
        let [old, _] = stages;
        self.old.load(old);
        found
    }

    fn rounds(
        &mut self,
        sequence: &Sequence,
        [old, new]: &[Stage; 2],
    ) -> Result<Option<[Outcome; 2]>> {
        let (mut first, mut rounds, mut round) = (None::<[Outcome; 2]>, ROUNDS, 0);
        while round < rounds {
            round += 1;
            let place = (round == rounds).then_some(ELSEWHERE[2]);
            let [(was, old_repeats), (now, new_repeats)] =
                [self.afresh(sequence, old, place)?, self.afresh(sequence, new, place)?];
            if !is_last(parting(sequence, &was, &now, self.catalogue), sequence) {
                return Ok(None);
            }
            if !(old_repeats && new_repeats) && place.is_none() {
                rounds = ROUNDS_IF_UNSTEADY;
            }
            match &first {
                Some([before, after])
                    if place.is_none() && !(is_alike(before, &was) && is_alike(after, &now)) =>
                {
                    return Ok(None);
                }
                Some(_) => {}
                None => first = Some([was, now]),
            }
        }
        Ok(first)
    }

    /// Also says whether it comes out the same when it is repeated.
    fn afresh(
        &mut self,
        sequence: &Sequence,
        stage: &Stage,
        place: Option<(i64, &str, &str)>,
    ) -> Result<(Outcome, bool)> {
        let (zone, locale) = place.map(|it| (it.1.into(), it.2.into())).unzip();
        self.old.load(Stage { zone, locale, ..stage.clone() });
        let wanted = Wanted { digests: true, describes: true, traces: false };
        let key = digest::of((sequence, &stage.classpath));
        let fuel = if self.known_endless.contains(&key) { FUEL_ONCE_ENDLESS } else { MUCH_FUEL };
        let orders = Orders { catalogue: self.catalogue, bars: &[], fuel, wanted };
        let mut runs = self.old.run(&[sequence.into()], orders)?;
        // An endless run is costly, and a repeat would show no more.
        if runs.iter().all(|it| it.ending != Ending::Exhausted) {
            runs.extend(self.old.run(&[sequence.into(); 3], orders)?);
        } else {
            self.known_endless.insert(key);
        }
        let repeats = runs.windows(2).all(|it| is_alike(&it[0], &it[1]));
        // The first run may read a clock or a random source only to initialise a class.
        Ok((runs.swap_remove(usize::from(repeats && runs.len() > 1)), repeats))
    }
}

fn is_last(parting: Option<usize>, sequence: &Sequence) -> bool {
    parting.is_some_and(|at| at + 1 == sequence.len())
}

fn is_alike(one: &Outcome, other: &Outcome) -> bool {
    (&one.digests, &one.ending, one.message) == (&other.digests, &other.ending, other.message)
}

/// What the last statement did on each side.
pub(super) fn told(
    sequence: &Sequence,
    outcomes: &[Outcome; 2],
    catalogue: &Catalogue,
) -> [String; 2] {
    let last = sequence.len().saturating_sub(1);
    let values = outcomes.each_ref().map(|it| it.details.values.get(last));
    if let [Some(was), Some(now)] = values {
        let (was, now) = was.contrast(now);
        let verb = if matches!(sequence.statements[last].expr, Expr::Variable(_)) {
            "holds"
        } else {
            "gives"
        };
        return [was, now].map(|value| format!("{verb} {value}"));
    }
    let message = |side: usize| {
        Some(Value::String { text: outcomes[side].details.thrown.as_ref()?.message.clone()? })
    };
    if let (Ending::Threw { class, .. }, Some(was), Some(now)) =
        (&outcomes[0].ending, message(0), message(1))
        && outcomes[0].ending == outcomes[1].ending
    {
        return <[String; 2]>::from(was.contrast(&now))
            .map(|text| format!("throws {}({text})", simple_name(class)));
    }
    [0, 1].map(|side| match (&outcomes[side].ending, values[side]) {
        (_, Some(_)) if catalogue[sequence.statements[last].of].shape == Shape::Void => {
            "returns".into()
        }
        (_, Some(value)) => format!("gives {}", value.brief()),
        (Ending::Threw { class, .. }, _) => format!("throws {}", simple_name(class)),
        _ => "does not come to an end".into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sequence_that_was_shrunk_to_nothing_parts_nothing() {
        assert!(!is_last(None, &Sequence::default()));
    }
}
