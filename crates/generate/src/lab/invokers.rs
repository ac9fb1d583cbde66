//! The invoker JVMs of one job. One that is lost costs its batch, and is replaced.

use std::path::Path;

use mendel_jvm::invoke::{Invoker, Stage, Wanted};
use mendel_jvm::{JvmError, Workers};
use mendel_project::TestRun;

use super::outcome::{Ending, Outcome};
use super::wire::{self, Reader};
use crate::catalogue::Catalogue;
use crate::error::Result;
use crate::sequence::Sequence;

/// A JVM that is lost so often in a row without an answer does not work at all.
const MOST_SILENT_LOSSES: usize = 4;
/// Unless it has printed this: native code under test may crash it in every batch.
const CRASH_REPORT: &str = "A fatal error has been detected by the Java Runtime Environment";
/// Keeps each message small.
const LARGEST_BATCH: usize = 1_000;

#[derive(Clone, Copy)]
pub(crate) struct Trial<'a> {
    pub sequence: &'a Sequence,
    /// The small fault to switch on.
    pub fault: Option<usize>,
    /// Whether goals are reported that only equal their bars.
    pub counts_ties: bool,
}

impl<'a> From<&'a Sequence> for Trial<'a> {
    fn from(sequence: &'a Sequence) -> Self {
        Self { sequence, fault: None, counts_ties: true }
    }
}

/// What holds for all sequences of a batch.
#[derive(Clone, Copy)]
pub(crate) struct Orders<'a> {
    pub catalogue: &'a Catalogue,
    /// For each goal, the distance under which it is reported. Without any, all that are reached.
    pub bars: &'a [f32],
    pub fuel: u32,
    pub wanted: Wanted,
}

pub(crate) struct Invokers<'a> {
    workers: &'a Workers,
    run: &'a TestRun,
    scratch: &'a Path,
    stage: Stage,
    jvms: Vec<Invoker>,
    silent_losses: usize,
}

impl<'a> Invokers<'a> {
    pub fn start(
        workers: &'a Workers,
        run: &'a TestRun,
        scratch: &'a Path,
        count: usize,
    ) -> Result<Self> {
        let jvms =
            (0..count.max(1)).map(|_| workers.invoker(run, scratch)).collect::<Result<_, _>>()?;
        Ok(Self { workers, run, scratch, stage: Stage::default(), jvms, silent_losses: 0 })
    }

    pub fn count(&self) -> usize {
        self.jvms.len()
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// Starts afresh in new class loaders.
    pub fn load(&mut self, stage: Stage) {
        self.jvms.iter().for_each(|jvm| jvm.load(&stage));
        self.stage = stage;
    }

    pub fn send<'s>(
        &self,
        jvm: usize,
        trials: impl IntoIterator<Item = Trial<'s>>,
        orders: Orders,
    ) {
        let bar = |goal| orders.bars.get(goal).copied().unwrap_or(0.0_f32);
        let mut bytes =
            Vec::from_iter((0..self.stage.goals).flat_map(|goal| bar(goal).to_be_bytes()));
        trials.into_iter().for_each(|trial| wire::write(&mut bytes, &trial, orders.catalogue));
        self.jvms[jvm].send(&bytes, orders.fuel, orders.wanted);
    }

    /// The outcomes of the JVM's oldest batch of `count` sequences, and whether it was replaced.
    /// If so the outcomes end with the one that was to blame, and its other batches are lost.
    pub fn receive(
        &mut self,
        jvm: usize,
        count: usize,
        wanted: Wanted,
    ) -> Result<(Vec<Outcome>, bool)> {
        let ran = self.jvms[jvm].receive()?;
        self.silent_losses = if ran.is_some() { 0 } else { self.silent_losses + 1 };
        if self.silent_losses == MOST_SILENT_LOSSES {
            let words = self.jvms[jvm].last_words();
            if !words.contains(CRASH_REPORT) {
                return Err(JvmError::WorkerFailed { words }.into());
            }
            self.silent_losses = 0;
        }
        let ending = if ran.is_some() { Ending::Stalled } else { Ending::Invalid };
        let ran = ran.unwrap_or_default();
        let mut reader = Reader(&ran.results);
        let mut outcomes =
            Vec::from_iter(std::iter::from_fn(|| reader.outcome(wanted.digests)).take(count));
        outcomes
            .iter_mut()
            .zip(ran.details)
            .for_each(|(outcome, details)| outcome.details = details);
        let is_lost = outcomes.len() < count;
        if is_lost {
            tracing::debug!(?ending, "an invoker was lost");
            outcomes.push(Outcome { ending, completed: usize::MAX, ..Outcome::default() });
            self.jvms[jvm] = self.workers.invoker(self.run, self.scratch)?;
            self.jvms[jvm].load(&self.stage);
        }
        Ok((outcomes, is_lost))
    }

    /// Runs the trials on all JVMs, and waits for one outcome each.
    pub fn run(&mut self, trials: &[Trial], orders: Orders) -> Result<Vec<Outcome>> {
        let mut outcomes = vec![Outcome::default(); trials.len()];
        let size = trials.len().div_ceil(self.count()).clamp(1, LARGEST_BATCH);
        let starts = (0..trials.len()).step_by(size);
        let mut waiting = Vec::from_iter(starts.map(|start| start..trials.len().min(start + size)));
        while !waiting.is_empty() {
            let turn = Vec::from_iter(waiting.drain(..waiting.len().min(self.count())));
            for (jvm, range) in turn.iter().enumerate() {
                self.send(jvm, trials[range.clone()].iter().copied(), orders);
            }
            for (jvm, range) in turn.into_iter().enumerate() {
                let (some, _) = self.receive(jvm, range.len(), orders.wanted)?;
                let rest = range.start + some.len()..range.end;
                outcomes[range].iter_mut().zip(some).for_each(|(place, outcome)| *place = outcome);
                waiting.extend((!rest.is_empty()).then_some(rest));
            }
        }
        Ok(outcomes)
    }
}
