//! Follows a run with entry probes, and works out what each class and slow test depended on.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use mendel_jvm::{Entrant, Runner, Selector, TestId, TestResult, Verdict};

use super::state::{Methods, State};

/// A quicker test is only spared with its whole class, which keeps the memory small.
const SLOW: Duration = Duration::from_millis(40);

#[derive(Default)]
pub struct Tracker {
    roots: BTreeMap<String, Root>,
    searched: Methods,
    initializers: HashMap<i32, Methods>,
}

#[derive(Default)]
struct Root {
    /// What ran around its tests.
    fixture: Methods,
    tests: BTreeMap<TestId, Outcome>,
}

/// Of a test with all its invocations, or of a class.
#[derive(Clone, Default)]
pub(super) struct Outcome {
    pub entered: Methods,
    pub time: Duration,
    pub went_wrong: bool,
    pub has_skips: bool,
}

impl Outcome {
    pub(super) fn join(&mut self, other: &Self) {
        self.entered.extend(&other.entered);
        self.time += other.time;
        self.went_wrong |= other.went_wrong;
        self.has_skips |= other.has_skips;
    }
}

impl Tracker {
    pub fn add(&mut self, result: &TestResult) {
        let root = self.roots.entry(result.root.clone()).or_default();
        root.tests.entry(result.id.clone()).or_default().join(&Outcome {
            entered: Methods::new(),
            time: result.duration,
            went_wrong: result.went_wrong(),
            has_skips: result.verdict == Verdict::Skipped,
        });
    }

    pub fn collect(&mut self, runner: &mut Runner) {
        for (entrant, methods) in runner.entered.drain(..) {
            let known = match entrant {
                Entrant::Search => &mut self.searched,
                Entrant::Initializer(number) => self.initializers.entry(number).or_default(),
                Entrant::Selected(Selector { root, only }) => {
                    let root = self.roots.entry(root).or_default();
                    match only {
                        Some(test) => &mut root.tests.entry(test).or_default().entered,
                        None => &mut root.fixture,
                    }
                }
            };
            known.extend(methods);
        }
    }

    /// Whether a static initializer has entered the method with this number.
    pub fn ran_in_initializer(&self, method: i32) -> bool {
        self.initializers.values().any(|methods| methods.contains(&method))
    }

    /// Each class that ran, after those of its tests that are slow or went wrong. The methods are
    /// complete, or else absent.
    pub(super) fn outcomes(self, state: &State) -> Vec<(Selector, Outcome)> {
        let mut outcomes = Vec::new();
        for (name, root) in self.roots.into_iter().filter(|(_, root)| !root.tests.is_empty()) {
            let mut whole = Outcome::default();
            root.tests.values().for_each(|test| whole.join(test));
            let is_divisible = !state.ties_tests(&name, &whole.entered)
                && root.tests.keys().all(|test| !test.method.is_empty());
            let tests = root.tests.into_iter().filter_map(|(id, test)| {
                let is_slow = is_divisible && test.time >= SLOW && !test.entered.is_empty();
                (test.went_wrong || is_slow).then_some((Some(id), test))
            });
            for (only, mut outcome) in tests.chain([(None, whole)]) {
                let mut entered = std::mem::take(&mut outcome.entered);
                entered.extend(&root.fixture);
                if state.runs_main_code(&entered) {
                    entered.extend(&self.searched);
                    outcome.entered = state.with_initializers(entered, &self.initializers);
                }
                outcomes.push((Selector { root: name.clone(), only }, outcome));
            }
        }
        outcomes
    }
}
