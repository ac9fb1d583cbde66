//! Traces the suite of one release, and keeps each test's intent and the statements that it ran.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use mendel_java::assertions::Table;
use mendel_java::names::outermost;
use mendel_java::recording::Watch;
use mendel_jvm::{CompileRequest, RunRequest, RunnerSpec, TestId, TestResult, Verdict, Workers};
use mendel_project::{Build, Cache, Module};
use mendel_symbolic::intent::{Intent, Reader};

use super::Arguments;
use crate::bench::history::export;
use crate::bench::suite;

const TIME_LIMIT: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Test {
    pub intent: Intent,
    /// Hashes of the lines' text, so that a line that only moved stays the same.
    pub statements: BTreeSet<u64>,
    pub passes: bool,
}

/// The tests that ran.
pub type Release = BTreeMap<TestId, Test>;

pub fn trace(
    arguments: &Arguments,
    revision: &str,
    cache: &Cache,
    workers: &Workers,
) -> Result<Release> {
    let folder = tempfile::tempdir()?;
    let copy = folder.path().join("copy");
    export(&arguments.repository, revision, &copy)?;
    let build = suite::build(&copy.join(&arguments.dir), &arguments.layout, cache, workers)?;
    let (lines, table, mut release) = (Lines::of(&build)?, Table::default(), Release::new());
    for (module, selectors) in suite::suites(workers, &build, &arguments.only)? {
        let mut traced = suite::Traced::new(&build, module, true)?;
        traced.add_libraries(|class| table.does_asserting(class), cache)?;
        let request = RunRequest {
            classpath: Vec::new(),
            selectors,
            time_limit: TIME_LIMIT,
            time_limit_after_hang: TIME_LIMIT,
            watch: Watch { trace: true, ..Watch::default() },
        };
        let reader = Reader::new(&traced.program);
        let read = |result: TestResult| add(&mut release, result, &reader, &lines);
        suite::read_meanwhile(read, |on_result| {
            let spec = RunnerSpec { run: traced.run, reloaded: Vec::new() };
            Ok(workers.runner(&spec)?.stream(&request, on_result).map(drop)?)
        })?;
    }
    ensure!(!release.is_empty(), "no test of {revision} ran");
    Ok(release)
}

fn add(release: &mut Release, result: TestResult, reader: &Reader, lines: &Lines) {
    if result.verdict == Verdict::Skipped || result.id.method.is_empty() {
        return;
    }
    let test = release.entry(result.id).or_insert_with(|| Test { passes: true, ..Test::default() });
    test.passes &= result.verdict == Verdict::Passed;
    let ran = result.recording.lines.iter();
    test.statements.extend(ran.filter_map(|(class, line)| lines.hash(class, *line)));
    reader.read(&result.recording.trace, &mut test.intent);
}

/// A hash of each line of main code, by the name of its file's class.
struct Lines(HashMap<String, Vec<u64>>);

impl Lines {
    fn of(build: &Build) -> Result<Self> {
        let mut lines = Self(HashMap::new());
        build.modules.iter().try_for_each(|module| lines.add(module))?;
        Ok(lines)
    }

    fn add(&mut self, module: &Module) -> Result<()> {
        for compilation in &module.main {
            for source in CompileRequest::read(compilation, &module.encoding)?.sources {
                let mut roots = compilation.source_roots.iter();
                let inside = roots.find_map(|root| source.path.strip_prefix(root).ok());
                let class = class_of(inside.unwrap_or(&source.path));
                self.0.insert(class, source.text.lines().map(hash_of_statement).collect());
            }
        }
        Ok(())
    }

    fn hash(&self, class: &str, line: u32) -> Option<u64> {
        self.0.get(outermost(class))?.get((line as usize).checked_sub(1)?).copied()
    }
}

fn class_of(file: &Path) -> String {
    file.with_extension("").to_string_lossy().replace(['/', '\\'], ".")
}

/// Layout, braces and `final` do not make another statement.
fn hash_of_statement(line: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    let words = line.split(|it: char| it.is_whitespace() || "{}()".contains(it));
    String::from_iter(words.filter(|word| *word != "final")).hash(&mut hasher);
    hasher.finish()
}
