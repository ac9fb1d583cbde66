//! Compiles JUnit 4 tests given as text, runs them with trace probes, and replays each trace.
//! A class whose name starts with `Main` is main code, one with `Untraced` gets no probes, and any
//! other is test code. JUnit's `Assert` is probed as a library.

use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use mendel_bytecode::Probes;
use mendel_java::recording::{Trace, Watch};
use mendel_jvm::probed::{self, ClassBytes};
use mendel_jvm::{
    CompileRequest, RunRequest, RunnerSpec, Selector, Source, TestResult, Verdict, Workers,
};
use mendel_project::{Cache, Cancel, Jdk, TestRun};
use mendel_symbolic::run::{Origin, Run};
use mendel_symbolic::{Options, Program, replay};

/// The other sets must not disturb a trace.
const ALL: Probes =
    Probes { trace: true, calls: true, exits: true, lines: true, ambient: true, ..Probes::NONE };

fn cache() -> Cache {
    Cache::at(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("jvm")).expect("a writable target")
}

/// One for each JDK of `MENDEL_TEST_JDKS`.
pub fn jdks() -> &'static [Workers] {
    static POOLS: LazyLock<Vec<Workers>> = LazyLock::new(|| {
        let jdks = mendel_testkit::jdks().into_iter().map(|home| Jdk::at(&home).expect("a JDK"));
        jdks.map(|jdk| Workers::new(jdk, cache(), Cancel::default(), 1).expect("a JDK")).collect()
    });
    &POOLS
}

pub struct Traced {
    pub program: Program,
    pub classes: Vec<ClassBytes>,
    pub results: Vec<TestResult>,
}

impl Traced {
    /// Each source is a test class in the default package, by its name. All run in one JVM.
    pub fn run(workers: &Workers, sources: &[(&str, &str)]) -> Self {
        Self::run_with(workers, sources, "junit:junit:4.13.2", "org.junit.Assert")
    }

    /// The same with another JUnit, of which this class is probed.
    pub fn run_with(workers: &Workers, sources: &[(&str, &str)], junit: &str, class: &str) -> Self {
        let output = tempfile::tempdir().expect("a temporary folder");
        let mut jars = mendel_testkit::classpath(&[junit]);
        let source = |&(name, text): &(&str, &str)| Source {
            path: format!("{name}.java").into(),
            text: text.into(),
        };
        let request = CompileRequest {
            sources: sources.iter().map(source).collect(),
            classpath: [&jars[..], &[workers.probe_runtime().expect("the worker builds")]].concat(),
            output: Some(output.path().to_owned()),
            ..CompileRequest::default()
        };
        assert_eq!(workers.compile(&request).expect("javac runs").errors, []);

        let mut program = Program::new();
        let mut classes = probed::read_classes(output.path()).expect("javac wrote classes");
        classes.retain(|class| !is_named(class, "Untraced"));
        for class in &classes {
            let origin = if is_named(class, "Main") { Origin::Main } else { Origin::Test };
            program.add(origin, &class.bytes).expect("a class");
        }
        let with_probes: Vec<_> = classes.iter().map(|class| (class, ALL)).collect();
        probed::write(output.path(), &with_probes).expect("a writable folder");
        let library = probed::read_jar(&jars[0], |name| name == class).expect("a jar");
        program.add(Origin::Library, &library[0].bytes).expect("a class");
        jars[0] = probed::cached_jar(
            &cache(),
            &jars[0],
            &library,
            Probes { trace: true, ..Probes::default() },
        )
        .expect("a cache");

        let run = TestRun {
            working_dir: output.path().to_owned(),
            classpath: [&[output.path().to_owned()], &jars[..]].concat(),
            jvm_args: ["-ea", "-Xss256k", "-XX:TieredStopAtLevel=1"].map(str::to_owned).into(),
            reuse_jvm: true,
            ..TestRun::default()
        };
        Self { program, classes, results: run_tests(workers, run, sources) }
    }

    /// Replays a test with `Literals.of` as its inputs.
    pub fn replay(&self, result: &TestResult) -> Run {
        let options = Options { literals: true, ..Options::default() };
        replay(&self.program, &result.recording.trace, &options)
    }

    /// The trace of a test that passed.
    pub fn trace(&self, class: &str, method: &str) -> &Trace {
        let mut results = self.results.iter();
        let result = results.find(|it| it.id.class == class && it.id.method == method);
        let result = result.expect("such a test");
        assert_eq!(result.verdict, Verdict::Passed);
        &result.recording.trace
    }
}

fn run_tests(workers: &Workers, run: TestRun, sources: &[(&str, &str)]) -> Vec<TestResult> {
    let selector = |&(name, _): &(&str, &str)| Selector { root: name.to_owned(), only: None };
    let request = RunRequest {
        classpath: Vec::new(),
        selectors: sources.iter().map(selector).collect(),
        time_limit: Duration::from_secs(120),
        time_limit_after_hang: Duration::from_secs(120),
        watch: Watch { trace: true, ..Watch::default() },
    };
    let mut runner =
        workers.runner(&RunnerSpec { run, reloaded: Vec::new() }).expect("java starts");
    runner.run(&request, &mut |_| {}).expect("the tests run")
}

/// Goes by the last part of a nested class's name.
fn is_named(class: &ClassBytes, prefix: &str) -> bool {
    let name = class.path.to_string_lossy();
    name.rsplit('$').next().is_some_and(|simple| simple.starts_with(prefix))
}
