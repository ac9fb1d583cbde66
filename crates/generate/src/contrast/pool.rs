//! The sequences that get into the changed methods, kept for each different thing that they do there.
//! Coverage alone would keep one for a branch, but a small change shows only for some of its values.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use fastrand::Rng;

use super::model::Change;
use crate::lab::{Hint, Outcome};
use crate::search::Sample;
use crate::sequence::Sequence;
use crate::subject::Subject;

const KEPT_PER_FEATURE: usize = 6;
const MOST_FEATURES: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Feature {
    /// With the magnitude of its distance.
    Goal(usize, i32),
    /// A small fault there would have mattered, as one at a boundary does only for equal operands.
    Fault(usize),
    /// The hash of all the goals that were reached, and of the last call.
    Path(u64),
}

#[derive(Clone)]
pub(super) struct Entry {
    pub sample: Arc<Sample>,
    pub goal: Option<usize>,
    pub hint: Option<Hint>,
}

pub(super) struct Pool {
    /// For each goal, the changed method that holds it.
    pub methods: Vec<Option<usize>>,
    /// The goals and the faults on changed lines.
    hot_goals: BTreeSet<usize>,
    hot_faults: BTreeSet<usize>,
    entries: HashMap<Feature, Vec<Entry>>,
    /// In the order of their discovery: those on changed lines, those that pass one, and the others.
    features: [Vec<Feature>; 3],
    pub reached: BTreeSet<usize>,
    pub random: Rng,
}

impl Pool {
    pub fn new(subject: &Subject, change: &Change, seed: u64) -> Self {
        let method = |member: &_| change.methods.iter().position(|it| it.member == *member);
        let is_hot = |member: &_, line: Option<u32>| {
            method(member)
                .zip(line)
                .is_some_and(|(at, line)| change.methods[at].lines.contains(&line))
        };
        let (goals, faults) = (&subject.goals, &subject.faults);
        Self {
            methods: goals.iter().map(|goal| method(&goal.method)).collect(),
            hot_goals: (0..goals.len())
                .filter(|&it| is_hot(&goals[it].method, goals[it].line))
                .collect(),
            hot_faults: (0..faults.len())
                .filter(|&it| is_hot(&faults[it], subject.fault_lines[it]))
                .collect(),
            entries: HashMap::new(),
            features: Default::default(),
            reached: BTreeSet::new(),
            random: Rng::with_seed(seed),
        }
    }

    /// Under which distance each goal is to be reported.
    pub fn bars(&self) -> Vec<f32> {
        let bar = |goal: usize| {
            if self.hot_goals.contains(&goal) {
                f32::INFINITY
            } else if self.methods[goal].is_some() {
                0.0
            } else {
                -1.0
            }
        };
        (0..self.methods.len()).map(bar).collect()
    }

    /// The changed method to which a run's disagreement is put down.
    pub fn method_of(&self, outcome: &Outcome) -> Option<usize> {
        let reached = outcome
            .approaches
            .iter()
            .filter(|it| it.distance == 0.0 && self.methods[it.goal].is_some());
        self.methods
            [reached.max_by_key(|it| (self.hot_goals.contains(&it.goal), it.statement))?.goal]
    }

    /// `sequence` is without the observers that `outcome` has seen.
    pub fn add(&mut self, sequence: &Sequence, outcome: &Outcome) {
        let near = Vec::from_iter(
            outcome
                .approaches
                .iter()
                .filter(|it| self.methods.get(it.goal).is_some_and(Option::is_some)),
        );
        let reached = Vec::from_iter(near.iter().filter(|it| it.distance == 0.0).map(|it| it.goal));
        if reached.is_empty() {
            return;
        }
        self.reached.extend(reached.iter().filter_map(|&goal| self.methods[goal]));
        let throws = outcome.completed < sequence.len();
        let sequence = sequence.first(outcome.completed.saturating_add(1));
        let last = sequence.statements.last().and_then(|it| it.expr.call());
        let sample = Arc::new(Sample {
            cost: sequence.size() + outcome.fuel as usize / 400,
            sequence,
            throws,
        });
        let felt =
            Vec::from_iter(outcome.felt.iter().copied().filter(|it| self.hot_faults.contains(it)));
        let entry = |goal, hint| Entry { sample: Arc::clone(&sample), goal, hint };
        let passes_change =
            !felt.is_empty() || reached.iter().any(|it| self.hot_goals.contains(it));
        let path = Feature::Path(mendel_bytecode::digest::of((&reached, &felt, last, throws)));
        self.keep(if passes_change { 1 } else { 2 }, path, entry(reached.last().copied(), None));
        felt.into_iter().for_each(|fault| self.keep(0, Feature::Fault(fault), entry(None, None)));
        for approach in near {
            let is_hot = self.hot_goals.contains(&approach.goal);
            let magnitude = if approach.distance == 0.0 {
                i32::MIN
            } else {
                (approach.distance.log2() / 3.0).min(4.0) as i32
            };
            let hint = (approach.distance > 0.0).then(|| approach.hint.clone());
            self.keep(
                if is_hot { 0 } else { 2 },
                Feature::Goal(approach.goal, magnitude),
                entry(Some(approach.goal), hint),
            );
        }
    }

    fn keep(&mut self, rank: usize, feature: Feature, entry: Entry) {
        let Some(kept) = self.entries.get_mut(&feature) else {
            if self.entries.len() < MOST_FEATURES {
                self.features[rank].push(feature);
                self.entries.insert(feature, vec![entry]);
            }
            return;
        };
        let least = kept.iter().map(|it| it.sample.cost).min().unwrap_or(0);
        if kept.len() < KEPT_PER_FEATURE {
            kept.push(entry);
        } else if entry.sample.cost <= 2 * least + 30 {
            kept[self.random.usize(..KEPT_PER_FEATURE)] = entry;
        }
    }

    pub fn pick(&mut self) -> Option<Entry> {
        let first = [0, 0, 0, 1, 1, 1, 2][self.random.usize(..7)];
        let features =
            (0..3).map(|it| &self.features[(first + it) % 3]).find(|it| !it.is_empty())?;
        let kept = &self.entries[&features[self.random.usize(..features.len())]];
        Some(kept[self.random.usize(..kept.len())].clone())
    }
}
