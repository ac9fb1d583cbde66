//! Compares Mendel's runs of the tests with the build tool's own. Reports name single tests in too
//! many ways, so the verdicts are counted for each top-level class.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use mendel_bytecode::Probes;
use mendel_java::names::outermost;
use mendel_jvm::probed::{self, read_classes};
use mendel_jvm::{RunRequest, RunnerSpec, Verdict, Workers};
use mendel_project::ReportedTest;

use crate::error::Result;
use crate::install::install_tests;
use crate::side::Side;

const TIME_LIMIT: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
}

#[derive(Debug, Default)]
pub struct Tallies(BTreeMap<String, Tally>);

impl Tallies {
    pub fn reported(tests: &[ReportedTest]) -> Self {
        let mut tallies = Self::default();
        tests.iter().for_each(|test| tallies.add(&test.class, test.passed));
        tallies
    }

    /// Runs the tests of every module. With probes, the side's classes keep them.
    pub fn of_run(workers: &Workers, side: &Side, with_probes: bool) -> Result<Self> {
        let probes = Probes { lines: true, ambient: true, values: Some(0), ..Probes::NONE };
        let mut selectors = Vec::new();
        for module in &side.build.modules {
            selectors.push(install_tests(workers, side, module)?);
        }
        let outputs = side.build.modules.iter().flat_map(|it| [&it.main_output, &it.test_output]);
        for output in outputs.filter(|_| with_probes) {
            let classes = read_classes(output)?;
            probed::write(output, &Vec::from_iter(classes.iter().map(|class| (class, probes))))?;
        }
        let mut tallies = Self::default();
        for (module, selectors) in side.build.modules.iter().zip(selectors) {
            if selectors.is_empty() {
                continue;
            }
            let spec = RunnerSpec { run: module.test_run.clone(), reloaded: Vec::new() };
            let request = RunRequest {
                classpath: Vec::new(),
                selectors,
                time_limit: TIME_LIMIT,
                time_limit_after_hang: TIME_LIMIT,
                watch: Default::default(),
            };
            for result in workers.runner(&spec)?.stream(&request, &mut |_| {})? {
                let ran = result.verdict != Verdict::Skipped;
                tallies.add(&result.id.class, ran.then_some(result.verdict == Verdict::Passed));
            }
        }
        Ok(tallies)
    }

    pub fn total(&self) -> Tally {
        let sum = |part: fn(&Tally) -> usize| self.0.values().map(part).sum();
        Tally { passed: sum(|it| it.passed), failed: sum(|it| it.failed) }
    }

    /// Each class that the two count differently, with this one's tally and the other's.
    pub fn differences<'a>(&'a self, other: &'a Self) -> Vec<(&'a str, Tally, Tally)> {
        let of = |all: &Self, class: &str| all.0.get(class).copied().unwrap_or_default();
        let classes = BTreeSet::from_iter(self.0.keys().chain(other.0.keys()));
        let both = classes.into_iter().map(|it| (it.as_str(), of(self, it), of(other, it)));
        both.filter(|(_, own, other)| own != other).collect()
    }

    fn add(&mut self, class: &str, passed: Option<bool>) {
        let Some(passed) = passed else { return };
        let tally = self.0.entry(outermost(class).into()).or_default();
        *(if passed { &mut tally.passed } else { &mut tally.failed }) += 1;
    }
}
