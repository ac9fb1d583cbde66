//! One side's main code with its small faults, in a JVM that may write only in the side's copy.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use mendel_bytecode::{FaultSite, Probes, faults};
use mendel_java::recording::Watch;
use mendel_jvm::invoke::confining_options;
use mendel_jvm::{RunRequest, Runner, RunnerSpec, Selector, TestResult, Workers, probed};
use mendel_project::{Cache, Module};
use tempfile::TempDir;

use crate::error::Result;
use crate::side::{Place, Side};

const FIRST_TIME_LIMIT: Duration = Duration::from_secs(20);
const LEAST_TIME_LIMIT: Duration = Duration::from_secs(1);

pub struct FaultBench<'a> {
    side: &'a Side,
    encoding: &'a str,
    runner: Runner,
    /// The project's own folders, for a fresh class loader.
    folders: Vec<PathBuf>,
    pub(super) sites: Vec<FaultSite>,
    lines: HashMap<PathBuf, Vec<String>>,
    time_limit: Duration,
    _scratch: TempDir,
}

/// Equal for the same fault on both sides: its method, the text of its line, its change, and its
/// turn among those that have all three in common.
pub(super) type Identity = (String, String, &'static str, usize);

impl<'a> FaultBench<'a> {
    /// The test classes in `ahead` take the place of the installed ones.
    pub fn open(
        workers: &Workers,
        cache: &Cache,
        side: &'a Side,
        module: &'a Module,
        ahead: &[PathBuf],
    ) -> Result<Self> {
        let (mut sites, mut classes) = (Vec::new(), Vec::new());
        for class in side.classes_under_test(module) {
            classes.push((class, Probes { faults: Some(sites.len() as u32 / 2), ..Probes::NONE }));
            sites.extend(faults(&class.bytes).into_iter().flatten().flat_map(FaultSite::halves));
        }
        let (root, mut run) = (&side.build.root, module.test_run.clone());
        let scratch = tempfile::Builder::new().prefix(".faults").tempdir_in(root)?;
        let mut folders = [ahead, &[probed::cached(cache, &classes)?]].concat();
        run.classpath.splice(..0, folders.clone());
        folders.extend(module.test_run.classpath.iter().filter(|it| it.is_dir()).cloned());
        run.jvm_args.push("-XX:TieredStopAtLevel=1".into());
        run.jvm_args.extend(confining_options(scratch.path()));
        run.reuse_jvm = true;
        let runner =
            workers.confined_to(root.clone()).runner(&RunnerSpec { run, reloaded: Vec::new() })?;
        let (encoding, lines) = (&module.encoding, HashMap::new());
        Ok(Self {
            side,
            encoding,
            runner,
            folders,
            sites,
            lines,
            time_limit: FIRST_TIME_LIMIT,
            _scratch: scratch,
        })
    }

    /// The faults that the tests run into; `None` if one of them fails as it is.
    pub(super) fn felt_by(&mut self, tests: &[Selector]) -> Result<Option<BTreeSet<u32>>> {
        self.time_limit = FIRST_TIME_LIMIT;
        let started = Instant::now();
        if self.run(tests, None, false)?.iter().any(TestResult::fails) {
            return Ok(None);
        }
        // The first run has also initialised classes, which will not happen again.
        let (first, started) = (started.elapsed(), Instant::now());
        let results = self.run(tests, None, false)?;
        self.time_limit =
            (10 * started.elapsed()).max(first.min(3 * LEAST_TIME_LIMIT)).max(LEAST_TIME_LIMIT);
        let felt = results.iter().flat_map(|it| &it.recording.felt).copied();
        Ok((!results.iter().any(TestResult::fails)).then(|| felt.collect()))
    }

    /// `afresh` costs more, but no earlier fault can then have left its mark in a static field.
    pub(super) fn fails_with(
        &mut self,
        tests: &[Selector],
        fault: Option<u32>,
        afresh: bool,
    ) -> Result<bool> {
        Ok(self.run(tests, fault, afresh)?.iter().any(TestResult::fails))
    }

    fn run(
        &mut self,
        tests: &[Selector],
        fault: Option<u32>,
        afresh: bool,
    ) -> Result<Vec<TestResult>> {
        let time_limit = if afresh { 3 * self.time_limit } else { self.time_limit };
        let request = RunRequest {
            classpath: if afresh { self.folders.clone() } else { Vec::new() },
            selectors: tests.to_vec(),
            time_limit,
            time_limit_after_hang: time_limit / 10,
            watch: Watch { fault, ..Watch::default() },
        };
        Ok(self.runner.run(&request, &mut |_| {})?)
    }

    /// With the text of its line.
    pub(super) fn place(&mut self, fault: u32) -> Option<(Place, String)> {
        let site = self.sites.get(fault as usize)?;
        let (file, line) = (self.side.main_file(&site.method.owner)?, site.line?);
        let lines = self.lines.entry(file.clone()).or_insert_with(|| {
            let text = self.side.text(&file, self.encoding);
            text.iter().flat_map(|it| it.text().lines()).map(|it| it.trim().into()).collect()
        });
        Some((Place { file, line }, lines.get((line as usize).checked_sub(1)?)?.clone()))
    }

    /// Of all faults in these classes.
    pub(super) fn identities(&mut self, classes: &BTreeSet<String>) -> BTreeMap<Identity, u32> {
        let mut all = BTreeMap::new();
        for fault in 0..self.sites.len() as u32 {
            let site = &self.sites[fault as usize];
            if !classes.contains(&site.method.owner) {
                continue;
            }
            let (method, change) = (&site.method, site.change);
            let method = format!("{}#{}{}", method.owner, method.name, method.descriptor);
            let Some((_, text)) = self.place(fault) else { continue };
            let mut identity = (method, text, change, 0);
            while all.contains_key(&identity) {
                identity.3 += 1;
            }
            all.insert(identity, fault);
        }
        all
    }
}
