//! The first run of a module's tests, as its build tool would do it, and what that shows broken.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use mendel_java::names::outermost;
use mendel_java::recording::Watch;
use mendel_jvm::{RunRequest, RunnerSpec, Selector, TestId, TestResult, Verdict};

use crate::error::Result;
use crate::filter::Filter;
use crate::lab::{Stub, Subject, Version};
use crate::selection::Selection;

/// After one test has hung, the same fault is likely to hang others.
const PATIENCE_AFTER_HANG: u32 = 4;

pub struct Survey {
    /// The classes that the build would hand to the framework.
    pub roots: Vec<String>,
    /// Those that were not run, since the change cannot reach them.
    pub spared: BTreeSet<String>,
    /// The same for the slow tests of the other classes.
    pub tests_spared: BTreeSet<TestId>,
    /// If any were spared, the classes that have passed in some earlier run.
    pub passed_before: BTreeSet<String>,
    /// Of the wanted tests, counted as a build tool counts: each row of a parameterized test is one.
    pub invocations: usize,
    /// Each test of the classes that were run, with its root and whether it went well.
    pub tests: BTreeMap<TestId, (String, bool)>,
    pub broken: Vec<Broken>,
}

#[derive(Clone)]
pub struct Broken {
    pub subject: Subject,
    pub symptom: Symptom,
}

#[derive(Clone)]
pub enum Symptom {
    /// Its first failing invocation.
    Fails(Box<TestResult>),
    DoesNotCompile(Stub),
}

impl Survey {
    /// Runs the installed classes of `version`. `on_failure` hears of each failure at once.
    pub fn take(version: &Version, filter: &Filter, on_failure: impl Fn()) -> Result<Self> {
        let job = version.lab.job;
        let roots = roots(version)?;
        let is_named = |root: &&String| {
            let nested = version.class_names().filter(|class| class.starts_with(root.as_str()));
            nested.into_iter().any(|class| filter.admits_class(class))
        };
        let spec = RunnerSpec { run: version.lab.module.test_run.clone(), reloaded: Vec::new() };
        let mut selection = Selection::start(version.lab)?;
        let mut runner = job.workers.runner(&spec)?;
        runner.left_out.clone_from(&selection.spared.tests);
        let is_spared = |root: &&String| selection.spared.roots.contains(*root);
        let spared = roots.iter().filter(is_named).filter(is_spared).cloned().collect();
        let selectors = roots
            .iter()
            .filter(is_named)
            .filter(|root| !is_spared(root))
            .map(|root| Selector { root: root.clone(), only: None })
            .collect();
        let time_limit = job.options.test_time_limit;
        let request = RunRequest {
            classpath: Vec::new(),
            selectors,
            time_limit,
            time_limit_after_hang: time_limit / PATIENCE_AFTER_HANG,
            watch: Watch::default(),
        };
        let mut done = 0;
        let results = runner.run(&request, &mut |result| {
            done += 1;
            job.progress.advance(done, None);
            if result.went_wrong() {
                on_failure();
            }
        })?;

        selection.finish(version, &mut runner, &results)?;
        let invocations = results.iter().filter(|it| filter.admits(&it.id)).count();
        let left_out = selection.spared.tests.into_iter();
        let tests =
            BTreeMap::from_iter(left_out.filter_map(|it| Some((it.only?, (it.root, true)))));
        let tests_spared = tests.keys().cloned().collect();
        let (passed_before, broken) = (selection.passed_before, Vec::new());
        let mut survey =
            Self { roots, spared, tests_spared, passed_before, invocations, tests, broken };
        results.into_iter().for_each(|result| survey.add_result(version, result));
        Ok(survey)
    }

    /// Adds the tests that could not be run because their declaration does not compile, and
    /// broken code that no test reaches. `adapted` is `version` with its calls repaired.
    pub fn add_unreached(&mut self, version: &Version, adapted: &Version) -> Result<()> {
        let lab = version.lab;
        let removals = || {
            version.stubs.iter().filter(|stub| stub.removes_declaration && !stub.tests.is_empty())
        };
        // Inherited tests show only by running their subclasses.
        let affected: BTreeSet<_> =
            removals().flat_map(|stub| lab.dependents_of(&stub.file)).collect();
        let is_affected =
            |root: &String| adapted.file_of(root).is_some_and(|file| affected.contains(file));
        self.roots = roots(adapted)?;
        let selectors: Vec<Selector> = self
            .roots
            .iter()
            .filter(|root| is_affected(root))
            .map(|root| Selector { root: root.clone(), only: None })
            .collect();
        let revived = if std::ptr::eq(version, adapted) || selectors.is_empty() {
            Vec::new()
        } else {
            adapted.run_all(&selectors, false, lab.job.options.test_time_limit)?
        };
        for result in revived {
            let stub = removals()
                .find(|stub| stub.tests.iter().any(|test| test.method == result.id.method))
                .or(removals().next());
            if let (Some(stub), false) = (stub, self.tests.contains_key(&result.id)) {
                self.add(Broken {
                    subject: subject(version, result.id, result.root),
                    symptom: Symptom::DoesNotCompile(stub.clone()),
                });
            }
        }

        for stub in &version.stubs {
            for test in &stub.tests {
                let is_heir = |known: &TestId| {
                    known.method == test.method
                        && adapted.lineage(&known.class).contains(&test.class.as_str())
                };
                if !self.broken.iter().any(|broken| is_heir(&broken.subject.id)) {
                    self.add(Broken::at(version, test.clone(), stub));
                }
            }
        }
        for stub in &version.stubs {
            if !self.broken.iter().any(|broken| broken.files_needed(version).contains(&stub.file)) {
                self.add(Broken::at(version, stub.member.clone(), stub));
            }
        }
        Ok(())
    }

    /// Takes in the results of spared tests that ran after all, and returns those that are broken.
    pub fn add_late(&mut self, version: &Version, mut results: Vec<TestResult>) -> Vec<Broken> {
        results.retain(|it| self.spared.contains(&it.root) || self.tests_spared.contains(&it.id));
        self.invocations += results.len();
        let known = self.broken.len();
        for result in results {
            self.spared.remove(&result.root);
            self.tests_spared.remove(&result.id);
            self.add_result(version, result);
        }
        self.broken[known..].to_vec()
    }

    fn add_result(&mut self, version: &Version, result: TestResult) {
        let (_, went_well) =
            self.tests.entry(result.id.clone()).or_insert((result.root.clone(), true));
        if result.went_wrong() && std::mem::replace(went_well, false) {
            let subject = subject(version, result.id.clone(), result.root.clone());
            let stub = version.stub_reached_by(&result).cloned();
            let symptom = stub.map_or(Symptom::Fails(Box::new(result)), Symptom::DoesNotCompile);
            self.broken.push(Broken { subject, symptom });
        }
    }

    fn add(&mut self, broken: Broken) {
        self.tests.insert(broken.subject.id.clone(), (broken.subject.root.clone(), false));
        self.broken.push(broken);
    }

    /// Selects, under these roots, the tests that went well and those in `also`.
    /// A root that the user's filter kept out of the survey is selected whole.
    pub fn healthy_under(&self, roots: &BTreeSet<String>, also: &[&TestId]) -> Vec<Selector> {
        let also = BTreeSet::from_iter(also.iter().copied());
        let known = self.tests.iter().filter(|(id, (root, went_well))| {
            roots.contains(root) && (*went_well || also.contains(id))
        });
        let tests = known.map(|(id, (root, _))| Selector {
            root: root.clone(),
            only: Some(id.clone()).filter(|id| !id.method.is_empty()),
        });
        let surveyed = BTreeSet::from_iter(self.tests.values().map(|(root, _)| root));
        let unknown = roots.iter().filter(|root| !surveyed.contains(root));
        tests.chain(unknown.map(|root| Selector { root: root.clone(), only: None })).collect()
    }
}

impl Broken {
    /// A test or other member in the code that `stub` stands for.
    pub fn at(version: &Version, id: TestId, stub: &Stub) -> Self {
        let top_level = outermost(&id.class).to_string();
        Self {
            subject: subject(version, id, top_level),
            symptom: Symptom::DoesNotCompile(stub.clone()),
        }
    }

    pub fn stub(&self) -> Option<&Stub> {
        if let Symptom::DoesNotCompile(stub) = &self.symptom { Some(stub) } else { None }
    }

    /// The files that have to compile for a test that does not; none for any other.
    pub fn files_needed(&self, version: &Version) -> Vec<std::path::PathBuf> {
        let Some(stub) = self.stub() else { return Vec::new() };
        let files = version
            .file_of(&self.subject.id.class)
            .into_iter()
            .chain([stub.file.as_path(), stub.place.file.as_path()]);
        files.flat_map(|file: &Path| version.lab.needed_by(file)).collect()
    }
}

impl Version<'_> {
    pub fn stub_reached_by(&self, result: &TestResult) -> Option<&Stub> {
        let number =
            result.recording.stubs.first().filter(|_| result.verdict != Verdict::Skipped)?;
        self.root().stubs.iter().find(|stub| stub.number == *number)
    }
}

fn roots(version: &Version) -> Result<Vec<String>> {
    let patterns = version.lab.module.test_run.class_filter()?;
    Ok(version.class_names().filter(|class| patterns.includes(class)).map(String::from).collect())
}

fn subject(version: &Version, id: TestId, root: String) -> Subject {
    Subject { id, root, needs_new_jvm: false, time_limit: version.lab.job.options.test_time_limit }
}
