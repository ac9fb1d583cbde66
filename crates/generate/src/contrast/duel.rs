//! The two revisions side by side, and what counts as a disagreement between them.

use mendel_java::value_ops::simple_name;
use mendel_jvm::invoke::{Stage, Wanted};

use crate::catalogue::{Catalogue, Shape};
use crate::error::Result;
use crate::finish::{ELSEWHERE, shrink};
use crate::lab::{Ending, Invokers, Orders, Outcome, Trial};
use crate::sequence::{Expr, Sequence};

const FUEL: u32 = 60_000;
/// A side that uses this up, while the other needs a thousandth of it, is taken to run for ever.
const MUCH_FUEL: u32 = 20_000_000;

pub(super) struct Duel<'a, 'jvms> {
    pub catalogue: &'a Catalogue,
    pub old: &'a mut Invokers<'jvms>,
    pub new: &'a mut Invokers<'jvms>,
}

/// The first statement at which the two runs part.
pub(super) fn parting(
    sequence: &Sequence,
    old: &Outcome,
    new: &Outcome,
    catalogue: &Catalogue,
) -> Option<usize> {
    let shared = old.completed.min(new.completed);
    if old.completed.max(new.completed) == usize::MAX || old.reads_clock || new.reads_clock {
        return None;
    }
    let differs = (0..shared).find(|&at| old.digests.get(at) != new.digests.get(at));
    let ends_early = |it: &Outcome, other: &Outcome| {
        let is_endless = it.ending == Ending::Exhausted && other.fuel < FUEL / 4;
        it.completed < other.completed && (is_endless || matches!(it.ending, Ending::Threw { .. }))
    };
    let ends_otherwise = match (&old.ending, &new.ending) {
        (Ending::Threw { class: was, .. }, Ending::Threw { class: now, .. })
            if old.completed == new.completed =>
        {
            // Which of two oversights shows first is an accident.
            was != now && !(old.crashed(sequence, catalogue) && new.crashed(sequence, catalogue))
        }
        _ => ends_early(old, new) || ends_early(new, old),
    };
    let is_sure =
        |at: &usize| [old, new].iter().all(|it| it.first_random.is_none_or(|first| first > *at));
    differs.or(ends_otherwise.then_some(shared)).filter(is_sure).filter(|at| *at < sequence.len())
}

impl Duel<'_, '_> {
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

    /// The plainest sequence that still parts the sides in its last statement.
    pub fn minimised(&mut self, sequence: Sequence) -> Result<Sequence> {
        let (mut all, catalogue) = ([sequence], self.catalogue);
        shrink(&mut all, catalogue, |candidates| {
            let outcomes = self.run(&Vec::from_iter(candidates.iter().map(|it| &it.1)), &[])?;
            let parts = |(at, (_, sequence)): (usize, &(usize, Sequence))| {
                let found =
                    outcomes.get(at).and_then(|(old, new)| parting(sequence, old, new, catalogue));
                found.is_some_and(|at| at + 1 == sequence.len())
            };
            Ok(candidates.iter().enumerate().map(parts).collect())
        })?;
        let [sequence] = all;
        Ok(sequence)
    }

    /// The two outcomes, if each side keeps to its own in fresh class loaders, here and elsewhere.
    /// All runs share a JVM, and so its hash salts.
    pub fn confirmed(&mut self, sequence: &Sequence) -> Result<Option<[Outcome; 2]>> {
        let (stages, catalogue) =
            ([self.old.stage().clone(), self.new.stage().clone()], self.catalogue);
        let wanted = Wanted { digests: true, describes: true, traces: false };
        let (mut first, mut holds) = (None, true);
        for place in [None, Some(ELSEWHERE[2])] {
            let mut outcomes = <[Outcome; 2]>::default();
            for (stage, outcome) in stages.iter().zip(&mut outcomes).filter(|_| holds) {
                let (zone, locale) = place.map(|it| (it.1.into(), it.2.into())).unzip();
                self.old.load(Stage { zone, locale, ..stage.clone() });
                // The first run may read a clock or a random source only to initialise a class.
                let runs = self.old.run(
                    &[sequence.into(); 4],
                    Orders { catalogue, bars: &[], fuel: MUCH_FUEL, wanted },
                )?;
                let is_steady = runs
                    .windows(2)
                    .all(|it| (&it[0].digests, &it[0].ending) == (&it[1].digests, &it[1].ending));
                *outcome = runs.into_iter().last().filter(|_| is_steady).unwrap_or_default();
            }
            holds = holds
                && parting(sequence, &outcomes[0], &outcomes[1], catalogue)
                    == sequence.len().checked_sub(1);
            first.get_or_insert(outcomes);
        }
        let [old, _] = stages;
        self.old.load(old);
        Ok(first.filter(|_| holds))
    }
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
    [0, 1].map(|side| match (&outcomes[side].ending, values[side]) {
        (_, Some(_)) if catalogue[sequence.statements[last].of].shape == Shape::Void => {
            "returns".into()
        }
        (_, Some(value)) => format!("gives {}", value.brief()),
        (Ending::Threw { class, .. }, _) => format!("throws {}", simple_name(class)),
        _ => "does not come to an end".into(),
    })
}
