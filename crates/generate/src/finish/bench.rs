//! The ways in which finished sequences are run again.

use mendel_jvm::invoke::{Stage, Wanted};

use crate::catalogue::Catalogue;
use crate::error::Result;
use crate::lab::{Invokers, Orders, Outcome, Trial};
use crate::sequence::Sequence;
use crate::subject::{Site, Subject};

/// A fault may cause an endless loop, which has to end soon.
pub(super) const FUEL_UNDER_FAULT: u32 = 60_000;
const DAY_MILLIS: i64 = 24 * 3600 * 1000;

/// Another day and hour, time zone and locale. Two zones lie on both sides of the date line, and
/// code often has a case of its own for the third.
pub(crate) const ELSEWHERE: [(i64, &str, &str); 3] = [
    (493 * DAY_MILLIS + 27_127_111, "Pacific/Kiritimati", "de-DE"),
    (33_852 * DAY_MILLIS + 55_019_777, "Pacific/Pago_Pago", "en-US"),
    (61 * DAY_MILLIS, "UTC", "en"),
];

pub(super) struct Bench<'a, 'jvms> {
    pub site: &'a Site<'a>,
    pub subject: &'a Subject,
    pub catalogue: &'a Catalogue,
    /// What the longest test may take.
    pub most_fuel: u32,
    pub invokers: &'a mut Invokers<'jvms>,
}

impl Bench<'_, '_> {
    /// Forgets what earlier sequences left in static fields.
    pub fn reload(&mut self, place: Option<(i64, &str, &str)>) {
        let stage = self.subject.stage(self.site, self.subject.with_faults.path());
        self.invokers.load(match place {
            Some((clock_shift_millis, zone, locale)) => Stage {
                clock_shift_millis,
                zone: Some(zone.into()),
                locale: Some(locale.into()),
                ..stage
            },
            None => stage,
        });
    }

    /// Reports the goals that each reaches.
    pub fn cover<'s>(
        &mut self,
        sequences: impl IntoIterator<Item = &'s Sequence>,
    ) -> Result<Vec<Outcome>> {
        self.run(sequences.into_iter().map(Trial::from), self.fuel(), Wanted::default())
    }

    /// Reports the goals, and each statement's value.
    pub fn describe<'s>(
        &mut self,
        sequences: impl IntoIterator<Item = &'s Sequence>,
    ) -> Result<Vec<Outcome>> {
        self.run(
            sequences.into_iter().map(Trial::from),
            self.fuel(),
            Wanted { describes: true, ..Wanted::default() },
        )
    }

    pub fn digest<'s>(
        &mut self,
        sequences: impl IntoIterator<Item = &'s Sequence>,
    ) -> Result<Vec<Outcome>> {
        let trials = sequences.into_iter().map(|sequence| Trial {
            sequence,
            fault: None,
            counts_ties: false,
        });
        self.run(trials, self.fuel(), Wanted { digests: true, ..Wanted::default() })
    }

    pub fn digest_under<'s>(
        &mut self,
        pairs: impl IntoIterator<Item = (&'s Sequence, usize)>,
    ) -> Result<Vec<Outcome>> {
        let trials = pairs.into_iter().map(|(sequence, fault)| Trial {
            sequence,
            fault: Some(fault),
            counts_ties: false,
        });
        self.run(trials, FUEL_UNDER_FAULT, Wanted { digests: true, ..Wanted::default() })
    }

    /// More than the search allows, since observers follow.
    fn fuel(&self) -> u32 {
        self.most_fuel / 2 * 3 + 1
    }

    fn run<'s>(
        &mut self,
        trials: impl Iterator<Item = Trial<'s>>,
        fuel: u32,
        wanted: Wanted,
    ) -> Result<Vec<Outcome>> {
        self.invokers.run(
            &Vec::from_iter(trials),
            Orders { catalogue: self.catalogue, bars: &[], fuel, wanted },
        )
    }
}
