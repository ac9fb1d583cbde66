//! What the test classes and slow tests of a module entered when they passed, kept in the cache.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use mendel_bytecode::digest;
use mendel_jvm::Selector;
use mendel_project::{Cache, Key, Module};
use serde::{Deserialize, Serialize};

use super::state::{Methods, State};
use super::tracker::{Outcome, Tracker};

/// A smaller saving is not worth any doubt.
const LEAST_SAVING: Duration = Duration::from_secs(1);

/// With earlier passes at hand, taking an edit back or returning to a branch reruns nothing.
const PASSES_KEPT: usize = 3;

/// A shell changes these by itself, from one command to the next.
const SHELL_VARIABLES: [&str; 4] = ["_", "OLDPWD", "PWD", "SHLVL"];

pub struct Memory {
    /// The one that held most lately comes first.
    passes: BTreeMap<Selector, Vec<Pass>>,
    key: Key,
    environment: u64,
}

#[derive(Serialize, Deserialize)]
struct Pass {
    entered: Vec<i32>,
    digest: u64,
    time: Duration,
    /// The hash of the environment, if some of its tests were skipped in it.
    skipped_in: Option<u64>,
    is_refuted: bool,
}

/// What would pass again.
#[derive(Default)]
pub struct Unreached {
    pub roots: BTreeSet<String>,
    /// Slow tests under the other roots.
    pub tests: Vec<Selector>,
    /// The entry numbers of the methods that all these run.
    pub entered: Methods,
    time: Duration,
}

impl Unreached {
    /// Nothing, unless leaving it out saves enough.
    pub fn if_worth_sparing(self) -> Self {
        if self.time >= LEAST_SAVING { self } else { Self::default() }
    }
}

pub fn note_on_sparing(classes: usize, tests: usize) -> Option<String> {
    let counted = |count: usize, one: &str, several: &str| {
        (count > 0).then(|| format!("{count} {}", if count == 1 { one } else { several }))
    };
    let parts =
        [counted(classes, "test class", "test classes"), counted(tests, "slow test", "slow tests")];
    let what = Vec::from_iter(parts.into_iter().flatten()).join(" and ");
    (!what.is_empty())
        .then(|| format!("Not run, having passed with all that they reach as it is now: {what}."))
}

impl Pass {
    fn holds(&self, root: &str, state: &State, environment: u64) -> bool {
        !self.is_refuted
            && self.skipped_in.is_none_or(|it| it == environment)
            && state.digest(root, &self.entered) == Some(self.digest)
    }
}

impl Memory {
    /// `project` is the user's own folder.
    pub fn load(cache: &Cache, project: &Path, module: &Module) -> Self {
        let mut key = Key::new();
        key.text("passes").path(project).text(&module.name);
        let passes = BTreeMap::from_iter(cache.note::<Vec<_>>(&key).unwrap_or_default());
        let is_of_shell = |name: &OsString| SHELL_VARIABLES.iter().any(|it| name == it);
        let variables = BTreeSet::from_iter(std::env::vars_os().filter(|it| !is_of_shell(&it.0)));
        Self { passes, key, environment: digest::of(variables) }
    }

    /// What would pass again, in the same way, in each of these states.
    pub fn unreached(&self, states: &[&State]) -> Unreached {
        let mut unreached = Unreached::default();
        // A root is ordered before its tests.
        for (selector @ Selector { root, only }, passes) in &self.passes {
            let holds =
                |pass: &&Pass| states.iter().all(|it| pass.holds(root, it, self.environment));
            let mut passes = passes.iter().filter(|_| !unreached.roots.contains(root));
            let Some(pass) = passes.find(holds) else { continue };
            unreached.entered.extend(&pass.entered);
            unreached.time += pass.time;
            match only {
                Some(_) => unreached.tests.push(selector.clone()),
                None => _ = unreached.roots.insert(root.clone()),
            }
        }
        unreached
    }

    /// Learns from a run of whole roots in `state`, from which the `spared` tests were left out.
    pub fn learn(&mut self, state: &State, run: Tracker, spared: &[Selector]) {
        let environment = self.environment;
        self.passes.retain(|selector, _| state.file_of(&selector.root).is_some());
        // What has spared a test in this state must not be the next to be forgotten.
        for (selector, passes) in self.passes.iter_mut().filter(|(_, passes)| passes.len() > 1) {
            let holding = passes.iter().position(|it| it.holds(&selector.root, state, environment));
            holding.into_iter().for_each(|position| passes[..=position].rotate_right(1));
        }
        for (selector, mut outcome) in run.outcomes(state) {
            let mut is_known = !outcome.entered.is_empty();
            for test in
                spared.iter().filter(|it| selector.only.is_none() && it.root == selector.root)
            {
                match self.recall(test, state) {
                    Some(earlier) => outcome.join(&earlier),
                    None => is_known = false,
                }
            }
            let (root, entered) = (selector.root.clone(), Vec::from_iter(outcome.entered));
            let digest = state.digest(&root, &entered).filter(|_| is_known && !outcome.went_wrong);
            let skipped_in = outcome.has_skips.then_some(environment);
            let passes = self.passes.entry(selector).or_default();
            passes.retain(|pass| !pass.holds(&root, state, environment));
            passes.splice(
                ..0,
                digest.map(|digest| Pass {
                    entered,
                    digest,
                    time: outcome.time,
                    skipped_in,
                    is_refuted: false,
                }),
            );
            passes.truncate(PASSES_KEPT);
        }
        self.passes.retain(|_, passes| !passes.is_empty());
    }

    fn recall(&self, test: &Selector, state: &State) -> Option<Outcome> {
        let mut passes = self.passes.get(test)?.iter();
        let pass = passes.find(|it| it.holds(&test.root, state, self.environment))?;
        Some(Outcome {
            entered: pass.entered.iter().copied().collect(),
            time: pass.time,
            went_wrong: false,
            has_skips: pass.skipped_in.is_some(),
        })
    }

    /// The classes that have passed as a whole, in whatever state.
    pub fn roots(&self) -> BTreeSet<String> {
        self.passes.keys().filter(|it| it.only.is_none()).map(|it| it.root.clone()).collect()
    }

    pub fn forget(&mut self, root: &str) {
        self.passes.remove(&Selector { root: root.into(), only: None });
    }

    /// The class still counts as having passed, but nothing of it is spared for those passes.
    pub fn refute(&mut self, root: &str) {
        let own = self.passes.iter_mut().filter(|(selector, _)| selector.root == root);
        own.flat_map(|(_, passes)| passes).for_each(|pass| pass.is_refuted = true);
    }

    pub fn save(&self, cache: &Cache) {
        cache.keep_note(&self.key, &Vec::from_iter(&self.passes));
    }
}
