//! What is left of a request, and its results so far.
//! It outlives workers: each new one is told what its predecessors have dealt with.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use mendel_java::recording::Recording;
use serde::Serialize;

use crate::results::{Entrant, Selector, TestId, TestResult, Verdict};

/// A class to hand to the framework. Tests are spelled `class#method`.
#[derive(Serialize)]
pub(super) struct Root {
    pub class: String,
    only: Option<BTreeSet<String>>,
    /// Whole tests, and the keys of single occurrences.
    skipped: BTreeSet<String>,
}

pub(super) struct Agenda<'a> {
    pub roots: Vec<Root>,
    /// Search each class on its own, since a search of several went wrong.
    pub separately: bool,
    /// Overrule a parallel configuration, since a fault had several suspects.
    pub one_at_a_time: bool,
    pub keeps_recordings: bool,
    pub results: Vec<TestResult>,
    /// Waiting for the next result.
    pub values: Vec<String>,
    pub entered: Vec<(Entrant, Vec<i32>)>,
    invocations: HashMap<(String, TestId), usize>,
    on_result: &'a mut dyn FnMut(&TestResult),
}

impl<'a> Agenda<'a> {
    /// Selectors with the same root are joined, at the place of the first.
    pub fn new(selectors: &[Selector], on_result: &'a mut dyn FnMut(&TestResult)) -> Self {
        let mut roots: Vec<Root> = Vec::new();
        let mut places = HashMap::new();
        for Selector { root, only } in selectors {
            let place = *places.entry(root).or_insert_with(|| {
                let only = Some(BTreeSet::new());
                roots.push(Root { class: root.clone(), only, skipped: BTreeSet::new() });
                roots.len() - 1
            });
            match (only, &mut roots[place].only) {
                (Some(test), Some(tests)) => drop(tests.insert(spelled(test))),
                (_, tests) => *tests = None,
            }
        }
        let (results, invocations) = (Vec::new(), HashMap::new());
        Self {
            roots,
            separately: false,
            one_at_a_time: false,
            keeps_recordings: true,
            results,
            values: Vec::new(),
            entered: Vec::new(),
            invocations,
            on_result,
        }
    }

    pub fn report(
        &mut self,
        root: &str,
        id: TestId,
        verdict: Verdict,
        duration: Duration,
        mut recording: Recording,
    ) {
        recording.values = std::mem::take(&mut self.values);
        let count = self.invocations.entry((root.to_owned(), id.clone())).or_default();
        let invocation = std::mem::replace(count, *count + 1);
        let root = root.to_owned();
        let mut result = TestResult { id, root, invocation, verdict, duration, recording };
        (self.on_result)(&result);
        if !self.keeps_recordings {
            result.recording = Recording::default();
        }
        self.results.push(result);
    }

    /// Keeps later workers from running a test or one occurrence. False if that is no news.
    pub fn skip(&mut self, root: &str, test: String) -> bool {
        let root = self.roots.iter_mut().find(|candidate| candidate.class == root);
        root.is_some_and(|root| root.skipped.insert(test))
    }

    pub fn complete(&mut self, root: &str) {
        self.roots.retain(|candidate| candidate.class != root);
    }
}

pub(super) fn spelled(test: &TestId) -> String {
    format!("{}#{}", test.class, test.method)
}
