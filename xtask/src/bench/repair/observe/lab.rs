//! One module of one revision, with its main code built, in which versions of tests are tried.
//! Every run that is judged gets a JVM of its own.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use mendel_java::assertions::Table;
use mendel_java::names::outermost;
use mendel_java::patch::{FileUpdate, is_java};
use mendel_java::recording::Watch;
use mendel_jvm::{
    CompileRequest, RunRequest, Runner, RunnerSpec, Selector, Source, TestId, TestResult, Verdict,
    Workers,
};
use mendel_project::{Build, Module};
use mendel_repair::probed::read_classes;

use super::calls::{CallReader, Calls};
use super::members::{Index, Members};
use super::program::Program;

const TIME_LIMIT: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breakage {
    Compile,
    RunTime,
}

/// The calls of a test that passed, or why it did not.
pub type Run = Result<Calls, String>;

pub struct Lab<'a> {
    workers: &'a Workers,
    build: &'a Build,
    module: &'a Module,
    tests: CompileRequest,
    main_classes: HashSet<String>,
    table: Table,
}

impl<'a> Lab<'a> {
    /// `None` if the revision has no such module with tests.
    pub fn open(
        workers: &'a Workers,
        build: &'a Build,
        name: Option<&str>,
    ) -> Result<Option<Self>> {
        let with_tests = || build.modules.iter().filter_map(|m| Some((m, m.test.as_ref()?)));
        let Some((module, own)) =
            with_tests().find(|(m, _)| name.is_none_or(|name| m.name == name))
        else {
            return Ok(None);
        };
        let mut tests = CompileRequest::read(own, &module.encoding)?;
        for (sibling, shared) in with_tests() {
            if sibling != module && own.classpath.contains(&shared.output) {
                tests.sources.extend(CompileRequest::read(shared, &sibling.encoding)?.sources);
            }
        }
        let mut main_classes = HashSet::new();
        for module in &build.modules {
            let paths =
                read_classes(&module.main_output)?.into_iter().map(|c| c.path.with_extension(""));
            main_classes.extend(paths.map(|path| path.to_string_lossy().replace(['/', '\\'], ".")));
        }
        Ok(Some(Self { workers, build, module, tests, main_classes, table: Table::default() }))
    }

    pub fn compile(&self, tests: &[&TestId], updates: &[FileUpdate]) -> Result<Program> {
        let mut request = self.tests.clone();
        for update in updates {
            let path = self.build.root.join(&update.path);
            let text = update.after_text.as_str().into();
            match request.sources.iter_mut().find(|source| source.path == path) {
                Some(source) => source.text = text,
                None if is_java(&path) => request.sources.push(Source { path, text }),
                None => {}
            }
        }
        Program::build(self.workers, &request, tests)
    }

    /// `None` if the program has no test of this id.
    pub fn members(&self, program: &Program, test: &TestId) -> Option<Members> {
        Index::new(&program.written).members_of(test, &self.table, &self.main_classes)
    }

    /// The bytes of a file of this revision.
    pub fn file(&self, relative: &Path) -> Option<Vec<u8>> {
        fs::read(self.build.root.join(relative)).ok()
    }

    /// A test has a compile break if it runs into code that was cut, or was cut itself.
    pub fn breakages(&self, program: &Program, tests: &[&TestId]) -> Result<Vec<Breakage>> {
        // A class's initializer reaches its stub only once, so each test gets a fresh loader.
        // Main code must share it, or tests could not see into their own package.
        let run = self.module.test_run.clone();
        let is_main =
            |entry: &&PathBuf| self.build.modules.iter().any(|m| m.main_output == **entry);
        let reloaded: Vec<PathBuf> = run.classpath.iter().filter(is_main).cloned().collect();
        let classpath = [&[program.classes.path().to_owned()], &reloaded[..]].concat();
        let mut runner = self.workers.runner(&RunnerSpec { run, reloaded })?;
        let breakage = |test: &&TestId| {
            let results = run_one(&mut runner, test, &classpath, Watch::default())?;
            let is_cut = results.is_empty() || results.iter().any(reached_stub);
            Ok(if is_cut { Breakage::Compile } else { Breakage::RunTime })
        };
        tests.iter().map(breakage).collect()
    }

    /// Runs the test alone, with the resources among `updates` in place.
    pub fn run(&self, program: &Program, test: &TestId, updates: &[FileUpdate]) -> Result<Run> {
        let mut run = self.module.test_run.clone();
        run.classpath.insert(0, program.classes.path().to_owned());
        let reader = CallReader::new(program, &self.table, &self.main_classes);
        let watch = Watch { logged_sites: reader.sites(), ..Watch::default() };
        self.write_resources(updates, |update| &update.after)?;
        let mut runner = self.workers.runner(&RunnerSpec { run, reloaded: Vec::new() })?;
        let results = run_one(&mut runner, test, &[], watch);
        self.write_resources(updates, |update| &update.before)?;
        let results = results?;
        Ok(fault(&results).map_or_else(|| Ok(reader.read(&results)), Err))
    }

    fn write_resources(
        &self,
        updates: &[FileUpdate],
        bytes: fn(&FileUpdate) -> &[u8],
    ) -> Result<()> {
        for update in updates.iter().filter(|update| !is_java(&update.path)) {
            let source = self.build.root.join(&update.path);
            let folders = self.build.modules.iter().flat_map(|module| &module.test_resources);
            let copies =
                folders.filter_map(|f| Some(f.output.join(source.strip_prefix(&f.source).ok()?)));
            for file in copies.filter(|copy| copy.exists()).chain([source.clone()]) {
                fs::write(&file, bytes(update))
                    .with_context(|| format!("cannot write {}", file.display()))?;
            }
        }
        Ok(())
    }
}

/// A nested class is run through its outermost one if a framework finds it there.
fn run_one(
    runner: &mut Runner,
    test: &TestId,
    classpath: &[PathBuf],
    watch: Watch,
) -> Result<Vec<TestResult>> {
    let mut roots = vec![outermost(&test.class), &test.class];
    roots.dedup();
    for root in roots {
        let request = RunRequest {
            classpath: classpath.to_vec(),
            selectors: vec![Selector { root: root.to_owned(), only: Some(test.clone()) }],
            time_limit: TIME_LIMIT,
            time_limit_after_hang: TIME_LIMIT,
            watch: watch.clone(),
        };
        let results = runner.run(&request, &mut |_| {})?;
        if !results.is_empty() {
            return Ok(results);
        }
    }
    Ok(Vec::new())
}

fn reached_stub(result: &TestResult) -> bool {
    !result.recording.stubs.is_empty()
}

fn fault(results: &[TestResult]) -> Option<String> {
    if results.is_empty() || results.iter().any(reached_stub) {
        return Some("does not compile".into());
    }
    let failure = results.iter().find_map(|result| match &result.verdict {
        Verdict::Passed | Verdict::Skipped => None,
        Verdict::Failed(thrown) => Some(format!("fails with {}", thrown.headline())),
        Verdict::Hung(_) => Some("hangs".into()),
        other => Some(format!("ends as {other:?}")),
    });
    let is_skipped = results.iter().all(|result| result.verdict == Verdict::Skipped);
    failure.or_else(|| is_skipped.then(|| "is skipped".into()))
}
