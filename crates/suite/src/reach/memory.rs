//! What each test class of a module entered when it last passed, kept in the cache.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use mendel_bytecode::digest;
use mendel_jvm::{Runner, TestResult, Verdict};
use mendel_project::{Cache, Key, Module};
use serde::{Deserialize, Serialize};

use super::state::State;

/// A smaller saving is not worth any doubt.
const LEAST_SAVING: Duration = Duration::from_secs(1);

/// A shell changes these by itself, from one command to the next.
const SHELL_VARIABLES: [&str; 4] = ["_", "OLDPWD", "PWD", "SHLVL"];

#[derive(Default, Serialize, Deserialize)]
pub struct Memory {
    roots: BTreeMap<String, Passed>,
    /// What static initializers and the search for tests have entered.
    shared: BTreeSet<i32>,
    #[serde(skip)]
    key: Key,
}

#[derive(Serialize, Deserialize)]
struct Passed {
    entered: BTreeSet<i32>,
    digest: u64,
    time: Duration,
    /// The hash of the environment, if some of its tests were skipped in it.
    skipped_in: Option<u64>,
}

fn environment() -> u64 {
    let is_of_shell = |name: &OsString| SHELL_VARIABLES.iter().any(|it| name == it);
    digest::of(BTreeSet::from_iter(std::env::vars_os().filter(|it| !is_of_shell(&it.0))))
}

/// Follows a run with entry probes.
#[derive(Default)]
pub struct Tracker {
    /// For each root: its time, unless a test of it went wrong.
    times: BTreeMap<String, Option<Duration>>,
    entered: BTreeMap<String, BTreeSet<i32>>,
    with_skips: BTreeSet<String>,
}

impl Tracker {
    pub fn add(&mut self, result: &TestResult) {
        let went_well = !result.fails() && result.recording.stubs.is_empty();
        let time = self.times.entry(result.root.clone()).or_insert(Some(Duration::ZERO));
        *time = time.filter(|_| went_well).map(|time| time + result.duration);
        self.with_skips.extend((result.verdict == Verdict::Skipped).then(|| result.root.clone()));
    }

    pub fn collect(&mut self, runner: &mut Runner) {
        for (root, methods) in runner.entered.drain(..) {
            self.entered.entry(root).or_default().extend(methods);
        }
    }
}

impl Memory {
    /// `project` is the user's own folder.
    pub fn load(cache: &Cache, project: &Path, module: &Module) -> Self {
        let mut key = Key::new();
        key.text("reach").path(project).text(&module.name);
        Self { key: key.clone(), ..cache.note(&key).unwrap_or_default() }
    }

    /// The unreached roots, if leaving them out saves enough.
    pub fn spared(&self, states: &[&State]) -> BTreeSet<String> {
        let unreached = self.unreached(states);
        let saving: Duration = unreached.iter().map(|root| self.roots[root].time).sum();
        if saving >= LEAST_SAVING { unreached } else { BTreeSet::new() }
    }

    /// The roots that would pass again in each of these states.
    pub fn unreached(&self, states: &[&State]) -> BTreeSet<String> {
        let holds = |(root, passed): &(&String, &Passed)| {
            passed.skipped_in.is_none_or(|it| it == environment())
                && states
                    .iter()
                    .all(|it| it.digest(root, &passed.entered, &self.shared) == Some(passed.digest))
        };
        self.roots.iter().filter(holds).map(|(root, _)| root.clone()).collect()
    }

    /// The entry numbers of the methods that these roots run.
    pub fn entered_by(&self, roots: &BTreeSet<String>) -> BTreeSet<i32> {
        let known = roots.iter().filter_map(|root| self.roots.get(root));
        known.flat_map(|passed| passed.entered.iter().chain(&self.shared)).copied().collect()
    }

    /// Keeps what a run in `state` has shown, beside the roots that still hold there.
    pub fn save(mut self, cache: &Cache, state: &State, mut run: Tracker) {
        let shared = &self.shared;
        self.roots.retain(|root, it| {
            !run.times.contains_key(root)
                && state.digest(root, &it.entered, shared) == Some(it.digest)
        });
        if self.roots.is_empty() {
            self.shared.clear();
        }
        self.shared.extend(run.entered.remove("").unwrap_or_default());
        for (root, time) in run.times {
            let passed = time.zip(run.entered.remove(&root));
            let skipped_in = run.with_skips.contains(&root).then(environment);
            self.roots
                .extend(passed.map(|(time, entered)| {
                    (root, Passed { entered, digest: 0, time, skipped_in })
                }));
        }
        let shared = &self.shared;
        self.roots.retain(|root, it| {
            state.digest(root, &it.entered, shared).map(|digest| it.digest = digest).is_some()
        });
        cache.keep_note(&self.key, &self);
    }
}
