//! The search's loop. Batches go to the JVMs and come back in a fixed order, so a seed gives the
//! same sequences however fast each JVM is.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use fastrand::Rng;
use mendel_jvm::invoke::Wanted;
use mendel_project::{Cancel, Progress};

use super::archive::{Archive, Sample};
use super::fallback::Fallback;
use super::helped::Guides;
use super::seeds::Seeds;
use super::stock::Stock;
use crate::catalogue::CallId;
use crate::error::Result;
use crate::lab::{Ending, Invokers, Orders, Outcome, Trial};
use crate::sequence::Sequence;
use crate::subject::Subject;

const BATCH: usize = 200;
/// Most batches get little fuel, since a sequence that runs out wastes all of it.
const FUEL: u32 = 20_000;
const GENEROUS_BATCH_FUEL: u32 = 200_000_000;
const BATCHES_PER_MUCH_FUEL: usize = 24;
/// After so many sequences without a gain, or ten times as many in all, objects may come from anywhere.
const DETOURS: usize = 2_000;
/// After so many sequences without a gain the solver gets a turn.
const STALL: usize = 12_000;
/// After so many, and several times as many as the last gain took, nothing more is expected.
const HOPELESS: usize = 600_000;

pub(crate) struct Limits<'a> {
    pub deadline: Instant,
    pub stop: &'a Cancel,
    pub progress: &'a dyn Progress,
}

pub(crate) struct Search<'a> {
    pub(super) subject: &'a Subject,
    pub(super) seeds: Seeds,
    pub(super) stock: Stock,
    pub(super) random: Rng,
    pub archive: Archive,
    pub(super) guides: Guides,
    /// What the help gave. The archive drops a test once it has a plainer one, but these stay.
    pub(super) kept: Vec<Arc<Sample>>,
    /// Sequences that must all be run at the start, even if one of them costs a JVM.
    first: Vec<Sequence>,
    /// Sequences to run as they are, before any new ones.
    given: Vec<Sequence>,
    /// The goals that have tests to change.
    pub(super) open: Vec<usize>,
    pub(super) promising: Vec<CallId>,
    /// How often each call has wasted time or memory.
    stalls: Vec<u32>,
    batches: usize,
    batches_per_much_fuel: usize,
    pub(super) takes_detours: bool,
}

impl<'a> Search<'a> {
    pub fn new(subject: &'a Subject, seed: u64) -> Self {
        let kept =
            |it: &Sequence| Arc::new(Sample { sequence: it.clone(), throws: false, cost: 0 });
        Self {
            subject,
            seeds: subject.seeds.clone(),
            stock: Stock::new(&subject.catalogue),
            random: Rng::with_seed(seed),
            archive: Archive::new(subject.goals.len()),
            guides: Guides::new(subject.goals.len(), subject.help.guides.len()),
            kept: subject.given.iter().map(kept).collect(),
            first: subject.given.clone(),
            given: subject.examples.clone(),
            open: Vec::new(),
            promising: Vec::new(),
            stalls: vec![0; subject.catalogue.calls.len()],
            batches: 0,
            batches_per_much_fuel: BATCHES_PER_MUCH_FUEL,
            takes_detours: false,
        }
    }

    /// Has these run before any new sequence.
    pub fn start_from(&mut self, sequences: impl IntoIterator<Item = Sequence>) {
        self.first.extend(sequences);
    }

    /// Returns whether time or the user cut the search short.
    pub(super) fn evolve(
        &mut self,
        invokers: &mut Invokers,
        mut fallback: Option<&mut Fallback>,
        limits: &Limits,
        is_enough: &mut dyn FnMut(&Archive) -> bool,
    ) -> Result<bool> {
        self.run_first(invokers)?;
        let mut flying: VecDeque<(usize, Vec<Sequence>)> = VecDeque::new();
        let (mut next_solving, mut is_cut) = (0, false);
        for jvm in (0..2).flat_map(|_| 0..invokers.count()) {
            flying.push_back((jvm, self.send(invokers, jvm)));
        }
        while let Some((jvm, batch)) = flying.pop_front() {
            let (outcomes, is_lost) = invokers.receive(jvm, batch.len(), Wanted::default())?;
            batch
                .iter()
                .zip(outcomes)
                .for_each(|(sequence, outcome)| self.record(sequence, outcome));
            if is_lost {
                flying.retain(|other| other.0 != jvm);
            }
            let (covered, wanted) = self.survey();
            limits.progress.advance(covered, Some(wanted));
            let (run, last_gain) = (self.archive.sequences_run, self.archive.last_gain);
            self.takes_detours |= run > (last_gain + DETOURS).min(10 * DETOURS);
            // Even with all goals reached, a little more search finds plainer tests.
            let patience = match covered == wanted {
                true if self.open.is_empty() => STALL,
                true => 4 * STALL,
                false => HOPELESS.max(3 * last_gain),
            };
            if is_enough(&self.archive) || run > last_gain + patience {
                continue;
            }
            is_cut |= limits.stop.is_cancelled() || Instant::now() >= limits.deadline;
            if is_cut {
                continue;
            }
            if let Some(fallback) = &mut fallback
                && run > (last_gain + STALL).max(next_solving)
            {
                self.given =
                    fallback.solve([&self.archive, &self.guides.archive], limits.deadline)?;
                next_solving = run + if self.given.is_empty() { run / 2 } else { run / 8 };
            }
            while flying.iter().filter(|other| other.0 == jvm).count() < 2 {
                flying.push_back((jvm, self.send(invokers, jvm)));
            }
        }
        Ok(is_cut)
    }

    fn run_first(&mut self, invokers: &mut Invokers) -> Result<()> {
        let catalogue = &self.subject.catalogue;
        let fuel = self.subject.help.fuel().max(self.archive.most_fuel);
        for batch in std::mem::take(&mut self.first).chunks(BATCH) {
            let orders = Orders { catalogue, bars: &self.bars(), fuel, wanted: Wanted::default() };
            let outcomes = invokers.run(&Vec::from_iter(batch.iter().map(Trial::from)), orders)?;
            batch
                .iter()
                .zip(outcomes)
                .for_each(|(sequence, outcome)| self.record(sequence, outcome));
        }
        Ok(())
    }

    fn bars(&self) -> Vec<f32> {
        [self.archive.bars(), self.guides.archive.bars()].concat()
    }

    fn send(&mut self, invokers: &Invokers, jvm: usize) -> Vec<Sequence> {
        self.batches += 1;
        let is_generous =
            self.batches.is_multiple_of(self.batches_per_much_fuel) || !self.given.is_empty();
        let mut batch = std::mem::take(&mut self.given);
        let much_fuel = self.subject.help.fuel();
        // With a high loop bound, a whole batch could take minutes.
        let affordable = (GENEROUS_BATCH_FUEL / much_fuel).max(4) as usize;
        let count = if is_generous { affordable.min(BATCH / 2) } else { BATCH };
        for _ in 0..count {
            let sequence = self.breed();
            let calls = sequence.statements.iter().filter_map(|it| it.expr.call());
            let stalls = calls.map(|call| self.stalls[usize::from(call.0)]).max().unwrap_or(0);
            if self.random.u32(..1 << (2 * stalls).min(20)) == 0 {
                batch.push(sequence);
            }
        }
        let trials = batch.iter().enumerate();
        let trials = trials.map(|(index, sequence)| Trial {
            sequence,
            fault: None,
            counts_ties: index % 8 == 0,
        });
        let (catalogue, bars) = (&self.subject.catalogue, &self.bars());
        let fuel = if is_generous { much_fuel } else { FUEL.min(much_fuel) };
        invokers.send(jvm, trials, Orders { catalogue, bars, fuel, wanted: Wanted::default() });
        batch
    }

    fn record(&mut self, sequence: &Sequence, mut outcome: Outcome) {
        if outcome.ending == Ending::Stalled {
            let statement =
                sequence.statements.get(outcome.completed).or(sequence.statements.last());
            if let Some(call) = statement.and_then(|it| it.expr.call()) {
                self.stalls[usize::from(call.0)] += 1;
            }
        }
        if outcome.is_novel {
            outcome.approaches.iter().for_each(|it| self.seeds.learn(&it.hint));
        }
        let (catalogue, is_costly) = (&self.subject.catalogue, outcome.fuel > FUEL);
        if !is_costly && (outcome.is_novel || self.archive.sequences_run.is_multiple_of(32)) {
            self.stock.learn(sequence, outcome.completed, catalogue, &mut self.random);
        }
        let has_guided = self.guides.record(sequence, &mut outcome, catalogue);
        self.archive.record(sequence, outcome, catalogue);
        if has_guided {
            self.archive.last_gain = self.archive.sequences_run;
        }
        // The more of the class lies behind much work, the more batches get the fuel for it.
        if is_costly && self.archive.last_gain == self.archive.sequences_run {
            self.batches_per_much_fuel = (self.batches_per_much_fuel * 2 / 3).max(2);
        }
    }

    /// Finds the open goals anew, and returns how many of the wanted ones are reached.
    fn survey(&mut self) -> (usize, usize) {
        let (subject, goals) = (self.subject, &self.archive.goals);
        let is_wanted = |&goal: &usize| subject.wanted[goal] && !subject.help.rules_out(goal);
        let wanted = || (0..goals.len()).filter(is_wanted);
        let is_open = |&goal: &usize| match &goals[goal].best {
            Some(best) => best.throws,
            None => !goals[goal].closest.is_empty() || self.controlling(goal).is_some(),
        };
        let open = wanted().filter(is_open).collect();
        self.open = open;
        let missed = wanted().filter(|&goal| goals[goal].best.is_none());
        self.promising = missed.filter_map(|goal| subject.entrances[goal]).collect();
        self.promising.dedup();
        (wanted().filter(|&goal| goals[goal].best.is_some()).count(), wanted().count())
    }
}
