//! The search for coverage gets into the changed methods, and takes turns with rounds in which what
//! got there is varied and run on both sides.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::time::{Duration, Instant};

use mendel_bytecode::digest;

use super::duel::{Duel, Earlier, is_endless_at, parting, told};
use super::endless::Endless;
use super::looks::looked_at;
use super::model::{Change, ChangedMethod, Contrasted, Disagreement};
use super::pool::Pool;
use crate::catalogue::CallId;
use crate::error::Result;
use crate::lab::{Ending, Invokers, Outcome};
use crate::search::{Fallback, Limits, Search};
use crate::sequence::{Sequence, Statement};
use crate::subject::{Site, Subject};
use crate::write;

const BATCH: usize = 200;
const TURN: Duration = Duration::from_millis(600);
const MOST_PER_METHOD: usize = 3;
/// In one round.
const MOST_EXAMINED: usize = 4;
/// A call whose results have failed to hold so often depends on more than its input.
const MOST_FALSE_STARTS: usize = 2;

pub(super) struct Hunt<'a, 'f> {
    site: &'a Site<'a>,
    subject: &'a Subject,
    change: &'a Change,
    pub pool: Pool,
    found: &'f mut Contrasted,
    /// The calls of each reported sequence, and whether it is endless on a side.
    kinds: HashSet<(Vec<CallId>, bool)>,
    false_starts: BTreeMap<Option<CallId>, usize>,
    endless: Endless,
    /// For each method without tests that answers yes or no, the plainest way to each answer.
    pub answers: BTreeMap<(CallId, i32), Sequence>,
}

impl<'a, 'f> Hunt<'a, 'f> {
    pub fn new(
        site: &'a Site<'a>,
        subject: &'a Subject,
        change: &'a Change,
        pool: Pool,
        found: &'f mut Contrasted,
    ) -> Self {
        let (kinds, false_starts, endless, answers) = Default::default();
        Self { site, subject, change, pool, found, kinds, false_starts, endless, answers }
    }

    pub fn run<'j>(
        &mut self,
        old: &mut Invokers<'j>,
        new: &mut Invokers<'j>,
        mut deadline: Instant,
    ) -> Result<Search<'a>> {
        let (job, subject, started) = (self.site.job, self.subject, Instant::now());
        let (mut search, mut fallback) =
            (Search::new(subject, job.options.seed), Fallback::new(self.site, subject));
        let (mut fresh, mut tried) = (subject.examples.clone(), HashSet::new());
        while Instant::now() < deadline && !job.cancel.is_cancelled() {
            let limits = Limits {
                deadline: deadline.min(Instant::now() + TURN),
                stop: job.cancel,
                progress: job.progress,
            };
            search.run(new, &mut fallback, &limits)?;
            let archive = &search.archive;
            let nearest = archive
                .goals
                .iter()
                .flat_map(|it| it.best.iter().chain(it.closest.iter().map(|it| &it.sample)));
            let samples = nearest.chain(archive.variety.iter().rev().take(5 * BATCH));
            fresh.extend(
                samples
                    .filter(|it| tried.insert(digest::of(&it.sequence)))
                    .map(|it| it.sequence.clone()),
            );
            let mut duel = Duel::new(&subject.catalogue, old, new);
            let end = deadline.min(Instant::now() + 2 * TURN);
            loop {
                let mut batch = Vec::from_iter(fresh.drain(..fresh.len().min(BATCH)));
                let parents = std::iter::from_fn(|| self.pool.pick()).take(BATCH - batch.len());
                batch.extend(
                    Vec::from_iter(parents)
                        .into_iter()
                        .map(|it| search.vary(it.goal, Some(it.sample), it.hint)),
                );
                batch.iter_mut().for_each(|sequence| self.drop_noise(sequence));
                batch.retain(|sequence| !sequence.is_empty());
                self.round(&mut duel, &batch)?;
                if self.is_done() {
                    // What is found first is often the meant change, so the search goes on a little.
                    deadline = deadline.min(started + (job.options.budget / 5).max(TURN));
                }
                if batch.is_empty()
                    || Instant::now() >= end.min(deadline)
                    || job.cancel.is_cancelled()
                {
                    break;
                }
            }
        }
        let mut duel = Duel::new(&subject.catalogue, old, new);
        let rest = std::mem::take(&mut self.endless).into_rest().take(MOST_EXAMINED);
        for (method, suspect) in rest.take_while(|_| !job.cancel.is_cancelled()) {
            self.examine(&mut duel, method, suspect, true, &[])?;
        }
        Ok(search)
    }

    fn is_done(&self) -> bool {
        let is_open =
            |(at, method): (usize, &ChangedMethod)| method.can_differ && self.count_in(at) == 0;
        !self.change.methods.iter().enumerate().any(is_open)
            && self.pool.reached.len() == self.change.methods.len()
            && !self.found.disagreements.is_empty()
    }

    fn is_noisy(&self, call: Option<CallId>) -> bool {
        self.false_starts.get(&call) >= Some(&MOST_FALSE_STARTS)
    }

    /// Only a sequence's first difference counts, so an identity hash would hide all that follows it.
    fn drop_noise(&self, sequence: &mut Sequence) {
        let is_noisy = |it: &Statement| it.expr.call().is_some() && self.is_noisy(it.expr.call());
        while let Some(position) = sequence.statements.iter().position(is_noisy) {
            sequence.remove(position, &self.subject.catalogue);
        }
    }

    fn count_in(&self, method: usize) -> usize {
        self.found.disagreements.iter().filter(|it| it.method == method).count()
    }

    fn round(&mut self, duel: &mut Duel, batch: &[Sequence]) -> Result<()> {
        let catalogue = &self.subject.catalogue;
        let mut observed =
            Vec::from_iter(batch.iter().map(|it| looked_at(it, catalogue, &mut self.pool.random)));
        observed.iter_mut().for_each(|sequence| self.drop_noise(sequence));
        let outcomes = duel.run(&Vec::from_iter(&observed), &self.pool.bars())?;
        let mut suspects = Vec::new();
        let mut history = Vec::new();
        for ((plain, sequence), (old, new)) in batch.iter().zip(&observed).zip(&outcomes) {
            let turn = history.len();
            history.push(Earlier::new(plain, sequence, [old, new]));
            self.pool.add(plain, new);
            self.note_answer(sequence, new);
            let Some(at) = parting(sequence, old, new, catalogue) else { continue };
            let Some(method) = self.pool.method_of(new).or(self.change.cause_of_others) else {
                continue;
            };
            let is_endless = is_endless_at(at, [old, new]);
            if self.is_noisy(sequence.statements[at].expr.call()) {
                continue;
            }
            if is_endless && !(self.endless.has_waited_enough() && self.count_in(method) == 0) {
                self.endless.keep(method, sequence.first(at + 1), catalogue);
            } else if self.count_in(method) < MOST_PER_METHOD {
                suspects.push((method, sequence.first(at + 1), turn, is_endless));
            }
        }
        suspects.sort_by_cached_key(|(method, it, _, is_endless)| {
            let is_known = self.kinds.contains(&(calls_of(it), *is_endless));
            (self.count_in(*method), is_known, catalogue.cost(it, it.len()))
        });
        // The plainest is often noise, and the others may never be bred again.
        let (mut calls, known) = (HashSet::new(), self.found.disagreements.len());
        suspects.retain(|(_, it, ..)| calls.insert(it.statements.last().map(|it| it.expr.call())));
        for (method, suspect, turn, is_endless) in suspects.into_iter().take(MOST_EXAMINED) {
            if self.found.disagreements.len() == known {
                if is_endless {
                    self.endless.note_examined(method);
                }
                self.examine(duel, method, suspect, is_endless, &history[..turn])?;
            }
        }
        Ok(())
    }

    fn examine(
        &mut self,
        duel: &mut Duel,
        method: usize,
        suspect: Sequence,
        is_endless: bool,
        history: &[Earlier],
    ) -> Result<()> {
        let call = suspect.statements.last().and_then(|it| it.expr.call());
        // Noise is cheaper to refute than to minimise.
        if !duel.is_repeatable(&suspect)? {
            *self.false_starts.entry(call).or_default() += 1;
            return Ok(());
        }
        let suspect = duel.self_contained(suspect, history)?;
        // The old side has just been loaded anew, and static state must be alike on both.
        duel.new.load(duel.new.stage().clone());
        let Some(suspect) = suspect else { return Ok(()) };
        let sequence = duel.minimised(suspect, is_endless)?;
        let kind = (calls_of(&sequence), is_endless);
        if self.kinds.contains(&kind) {
            return Ok(());
        }
        let Some(outcomes) = duel.confirmed(&sequence)? else {
            *self.false_starts.entry(call).or_default() += 1;
            return Ok(());
        };
        self.kinds.insert(kind);
        let [was, now] = told(&sequence, &outcomes, duel.catalogue);
        let method = self.pool.method_of(&outcomes[1]).unwrap_or(method);
        // A cut-down input may turn out to be of another method than its suspect.
        if !is_endless && self.count_in(method) >= MOST_PER_METHOD {
            return Ok(());
        }
        let code = write::statements(self.site, self.subject, &sequence);
        self.found.disagreements.push(Disagreement { method, code, was, now });
        Ok(())
    }

    fn note_answer(&mut self, sequence: &Sequence, outcome: &Outcome) {
        let catalogue = &self.subject.catalogue;
        for (at, statement) in
            sequence.statements.iter().enumerate().filter(|_| outcome.ending != Ending::Invalid)
        {
            let Some((call, &digest)) = statement.expr.call().zip(outcome.digests.get(at)) else {
                continue;
            };
            let operation = &catalogue[call].operation;
            let is_it = |it: &ChangedMethod| {
                it.lacks_tests
                    && it.member.name == operation.name
                    && it.member == catalogue[call].member()
            };
            if operation.descriptor.ends_with(")Z") && self.change.methods.iter().any(is_it) {
                let known =
                    self.answers.entry((call, digest)).or_insert_with(|| sequence.first(at + 1));
                if catalogue.cost(sequence, at + 1) < catalogue.cost(known, known.len()) {
                    *known = sequence.first(at + 1);
                }
            }
        }
    }
}

fn calls_of(sequence: &Sequence) -> Vec<CallId> {
    let calls = sequence.statements.iter().filter_map(|it| it.expr.call());
    Vec::from_iter(BTreeSet::from_iter(calls))
}
