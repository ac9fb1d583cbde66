//! All that a search has found, as plain data: for each goal its best test or its closest ones.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use crate::catalogue::{CallId, Catalogue};
use crate::lab::{Ending, Hint, Outcome};
use crate::sequence::{Expr, Sequence};

const MOST_CANDIDATES: usize = 8;
const MOST_RECENT: usize = 1_000;
const MOST_VARIETY: usize = 6_000;
/// A sequence that needs more is too slow to be changed again and again.
const MOST_FUEL_FOR_VARIETY: u32 = 20_000;
const FUEL_PER_SIZE: u32 = 400;
/// What a test costs more if it reads a clock or a random source, since less can be asserted then.
const UNSTEADY: usize = 60;
/// The distance of a sequence that reached a goal but is no test, since it then crashed.
const ALMOST: f32 = 1e-20;

#[derive(Clone, Debug)]
pub struct Sample {
    pub sequence: Sequence,
    /// Whether its last statement does not return.
    pub throws: bool,
    /// Its size, with the work that it causes.
    pub cost: usize,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub sample: Arc<Sample>,
    pub distance: f32,
    pub hint: Hint,
}

#[derive(Clone, Debug, Default)]
pub struct Standing {
    /// The cheapest test that reaches the goal. One that returns beats any that throws.
    pub best: Option<Arc<Sample>>,
    /// While there is none: tests that ran the goal's decision, the closest first.
    pub closest: Vec<Candidate>,
    /// How often they were changed since one came closer.
    pub attempts: u32,
    /// The cheapest sequence that reached it, and that the guard then stopped.
    pub(crate) stopped: Option<Stopped>,
}

#[derive(Clone, Debug)]
pub(crate) struct Stopped {
    pub sample: Arc<Sample>,
    pub ending: Ending,
}

#[derive(Debug, Default)]
pub struct Archive {
    /// In the order of the subject's goals.
    pub goals: Vec<Standing>,
    /// Sequences that each did something new, such as going round a loop more often.
    pub variety: Vec<Arc<Sample>>,
    /// Some of the latest sequences, whatever they did. Their values differ more than their paths.
    pub recent: VecDeque<Arc<Sample>>,
    /// By call and exception. One that passes no `null` beats any that does.
    pub crashes: BTreeMap<(CallId, String), Sequence>,
    /// By call and exception, the smallest sequence whose last call threw it on purpose.
    pub rejections: BTreeMap<(CallId, String), Sequence>,
    /// Sequences that are to become tests for their results, whatever they cover.
    pub extras: Vec<Sequence>,
    /// How often the guard refused each method of the JDK.
    pub refused: BTreeMap<String, usize>,
    /// The goals that only a stub of the help has opened.
    pub stubbed: Vec<usize>,
    /// The most that a test takes which the solver found behind a long loop.
    pub most_fuel: u32,
    pub sequences_run: usize,
    /// How many had run when a goal was last reached for the first time.
    pub last_gain: usize,
}

impl Standing {
    /// A sequence that reached the goal, but then crashed.
    pub fn almost(&self) -> Option<&Arc<Sample>> {
        self.closest.first().filter(|it| it.distance == ALMOST).map(|it| &it.sample)
    }

    fn bar(&self) -> f32 {
        match &self.best {
            Some(best) if best.throws => f32::MIN_POSITIVE,
            Some(_) => 0.0,
            None => self.closest.first().map_or(f32::INFINITY, |it| it.distance),
        }
    }
}

impl Archive {
    pub(crate) fn new(goals: usize) -> Self {
        Self { goals: vec![Standing::default(); goals], ..Self::default() }
    }

    pub(crate) fn bars(&self) -> Vec<f32> {
        self.goals.iter().map(Standing::bar).collect()
    }

    pub(crate) fn record(&mut self, sequence: &Sequence, outcome: Outcome, catalogue: &Catalogue) {
        self.sequences_run += 1;
        let crashed = outcome.crashed(sequence, catalogue);
        let threw = matches!(outcome.ending, Ending::Threw { .. });
        let completed = outcome.completed.min(sequence.len());
        self.record_failure(sequence, &outcome, catalogue);
        // Whatever ended the sequence, the statements before that are a test of their own.
        let mut prefixes: Vec<Option<Arc<Sample>>> = vec![None; sequence.len() + 1];
        let is_unsteady = outcome.reads_clock || outcome.first_random.is_some();
        let effort = (outcome.fuel / FUEL_PER_SIZE) as usize + UNSTEADY * usize::from(is_unsteady);
        let cost = |count: usize| catalogue.cost(sequence, count) + effort;
        let mut prefix = |count: usize| {
            let sample = || Sample {
                sequence: sequence.first(count),
                throws: count > completed,
                cost: cost(count),
            };
            Arc::clone(prefixes[count].get_or_insert_with(|| Arc::new(sample())))
        };
        for approach in outcome.approaches {
            let (count, throws) = (approach.statement + 1, approach.statement >= completed);
            let Some(standing) = self.goals.get_mut(approach.goal) else { continue };
            if count > sequence.len() {
                continue;
            }
            if throws && !threw {
                // A refusal says more than running out of fuel, which any large number can cause.
                let rank = |ending: &Ending, cost| (!matches!(ending, Ending::Refused(_)), cost);
                let is_plainer = |old: &Stopped| {
                    rank(&outcome.ending, cost(count)) < rank(&old.ending, old.sample.cost)
                };
                if approach.distance == 0.0
                    && outcome.ending != Ending::Invalid
                    && standing.stopped.as_ref().is_none_or(is_plainer)
                {
                    standing.stopped =
                        Some(Stopped { sample: prefix(count), ending: outcome.ending.clone() });
                }
                continue;
            }
            if approach.distance == 0.0 && !(throws && crashed) {
                let is_better = |best: &Arc<Sample>| {
                    throws <= best.throws && (throws, cost(count)) < (best.throws, best.cost)
                };
                if standing.best.is_none() {
                    self.last_gain = self.sequences_run;
                    (standing.closest, standing.attempts) = (Vec::new(), 0);
                }
                if standing.best.as_ref().is_none_or(is_better) {
                    standing.best = Some(prefix(count));
                }
            } else if standing.best.is_none() {
                let distance = approach.distance.max(ALMOST);
                let closest = standing.bar();
                if distance < closest {
                    // Creeping closer by a hair must not keep a hopeless goal in front.
                    standing.attempts = if distance < 0.9 * closest {
                        0
                    } else {
                        standing.attempts - standing.attempts / 16
                    };
                    standing.closest.truncate(2);
                } else if distance > closest
                    || !is_worth_keeping(standing, cost(count), self.sequences_run)
                {
                    continue;
                }
                standing
                    .closest
                    .insert(0, Candidate { sample: prefix(count), distance, hint: approach.hint });
                if standing.closest.len() > MOST_CANDIDATES {
                    let worst = standing
                        .closest
                        .iter()
                        .enumerate()
                        .skip(1)
                        .max_by_key(|it| it.1.sample.cost);
                    // Mostly the oldest goes, so that the tests drift along a plateau.
                    let gone = worst
                        .filter(|_| self.sequences_run.is_multiple_of(2))
                        .map_or(MOST_CANDIDATES, |it| it.0);
                    standing.closest.remove(gone);
                }
            }
        }
        let count = (completed + usize::from(threw)).min(sequence.len());
        if outcome.is_novel && count > 0 && outcome.fuel < MOST_FUEL_FOR_VARIETY {
            if self.variety.len() == MOST_VARIETY {
                self.variety.swap_remove(self.sequences_run % MOST_VARIETY);
            }
            self.variety.push(prefix(count));
        } else if count > 0 && self.sequences_run.is_multiple_of(7) {
            self.recent.truncate(MOST_RECENT);
            self.recent.push_front(prefix(count));
        }
    }

    fn record_failure(&mut self, sequence: &Sequence, outcome: &Outcome, catalogue: &Catalogue) {
        let crashed = outcome.crashed(sequence, catalogue);
        let call = sequence.statements.get(outcome.completed).and_then(|it| it.expr.call());
        match (&outcome.ending, call) {
            (Ending::Refused(method), _) => *self.refused.entry(method.clone()).or_default() += 1,
            (Ending::Threw { class, is_on_purpose }, Some(call)) if crashed || *is_on_purpose => {
                let rank = |it: &Sequence, count| {
                    (crashed && it.count(|part| *part == Expr::Null) > 0, catalogue.cost(it, count))
                };
                let (key, count) = ((call, class.clone()), outcome.completed + 1);
                let kept = if crashed { &mut self.crashes } else { &mut self.rejections };
                if kept
                    .get(&key)
                    .is_none_or(|known| rank(sequence, count) < rank(known, known.len()))
                {
                    kept.insert(key, sequence.first(count));
                }
            }
            _ => {}
        }
    }
}

/// A test as close as the closest is kept for variety, unless it is much larger.
fn is_worth_keeping(standing: &Standing, cost: usize, turn: usize) -> bool {
    let least = standing.closest.iter().map(|it| it.sample.cost).min().unwrap_or(0);
    cost <= least || (cost <= 2 * least + 30 && turn.is_multiple_of(3))
}
