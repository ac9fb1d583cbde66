//! Fixtures: sources given as text, compiled, and ready to be run.
//! Results are compared as lines such as `Sum#adds passed`.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use mendel_java::recording::Watch;
use mendel_jvm::{
    CompileRequest, RunRequest, Runner, RunnerSpec, Selector, Source, TestId, TestResult, Verdict,
    Workers,
};
use mendel_project::{Cache, Cancel, Jdk, TestRun};
use tempfile::TempDir;

pub const JUNIT3: &[&str] = &["junit:junit:3.8.1"];
pub const JUNIT4: &[&str] = &["junit:junit:4.13.2"];
pub const JUNIT5: &[&str] = &[
    "org.junit.jupiter:junit-jupiter:5.13.4",
    "org.junit.platform:junit-platform-launcher:1.13.4",
];

pub fn cache() -> Cache {
    Cache::at(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("jvm")).expect("a writable target")
}

pub fn jdks() -> impl Iterator<Item = &'static Workers> {
    static POOLS: LazyLock<Vec<Workers>> = LazyLock::new(|| {
        let jdks = mendel_testkit::jdks().into_iter().map(|home| Jdk::at(&home).expect("a JDK"));
        jdks.map(|jdk| Workers::new(jdk, cache(), Cancel::default(), 1).expect("a JDK")).collect()
    });
    POOLS.iter().inspect(|workers| println!("on JDK {}", workers.jdk().major))
}

pub fn folder() -> TempDir {
    tempfile::tempdir().expect("a temporary folder")
}

pub fn source(path: &str, text: &str) -> Source {
    Source { path: path.into(), text: text.into() }
}

/// Compiled test classes, and how to run them.
pub struct Suite {
    workers: Workers,
    pub classes: TempDir,
    pub spec: RunnerSpec,
}

impl Suite {
    /// Each of `classes` is a file without its `imports`, named after its first class.
    pub fn new(workers: &Workers, jars: &[&str], imports: &str, classes: &[&str]) -> Self {
        let output = folder();
        let sources = classes.iter().map(|text| {
            let name = text.split("class ").nth(1).and_then(|rest| rest.split(' ').next());
            source(&format!("{}.java", name.expect("a class")), &format!("{imports}\n{text}"))
        });
        let jars = mendel_testkit::classpath(jars);
        let runtime = workers.probe_runtime().expect("the worker builds");
        let request = CompileRequest {
            sources: sources.collect(),
            classpath: [&jars[..], &[runtime]].concat(),
            output: Some(output.path().to_owned()),
            ..CompileRequest::default()
        };
        assert_eq!(workers.compile(&request).expect("javac runs").errors, []);
        let run = TestRun {
            working_dir: output.path().to_owned(),
            classpath: [&[output.path().to_owned()], &jars[..]].concat(),
            jvm_args: ["-ea", "-Xmx96m", "-XX:TieredStopAtLevel=1"].map(str::to_owned).into(),
            reuse_jvm: true,
            ..TestRun::default()
        };
        let spec = RunnerSpec { run, reloaded: Vec::new() };
        Self { workers: workers.clone(), classes: output, spec }
    }

    pub fn start(&self) -> Running {
        let runner = self.workers.runner(&self.spec).expect("java starts");
        Running { runner, classpath: self.spec.reloaded.clone(), limit: Duration::from_secs(60) }
    }
}

pub struct Running {
    pub runner: Runner,
    classpath: Vec<PathBuf>,
    pub limit: Duration,
}

impl Running {
    /// A selector is `Root`, or `Root/Class#method` for one test.
    pub fn request(&self, selectors: &[&str]) -> RunRequest {
        let selectors = selectors.iter().map(|text| {
            let (root, test) = text.split_once('/').unwrap_or((text, ""));
            let id = |(class, method): (&str, &str)| TestId {
                class: class.to_owned(),
                method: method.to_owned(),
            };
            Selector { root: root.to_owned(), only: test.split_once('#').map(id) }
        });
        RunRequest {
            classpath: self.classpath.clone(),
            selectors: selectors.collect(),
            time_limit: self.limit,
            time_limit_after_hang: self.limit,
            watch: Watch::default(),
        }
    }

    pub fn results(&mut self, selectors: &[&str]) -> Vec<TestResult> {
        let mut streamed = Vec::new();
        let request = self.request(selectors);
        let results = self.runner.run(&request, &mut |result| streamed.push(line(result)));
        let results = results.unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(streamed, lines(&results));
        results
    }

    #[track_caller]
    pub fn check(&mut self, selectors: &[&str], expected: &[&str]) -> Vec<TestResult> {
        let results = self.results(selectors);
        assert_eq!(lines(&results), expected);
        results
    }

    /// For frameworks that leave the order of tests to the JVM.
    #[track_caller]
    pub fn check_sorted(&mut self, selectors: &[&str], expected: &[&str]) {
        let mut lines = lines(&self.results(selectors));
        lines.sort();
        assert_eq!(lines, expected);
    }
}

fn lines(results: &[TestResult]) -> Vec<String> {
    results.iter().map(line).collect()
}

fn line(result: &TestResult) -> String {
    let verdict = match &result.verdict {
        Verdict::Failed(thrown) => {
            thrown.classes[0].binary.rsplit('.').next().unwrap_or_default().to_owned()
        }
        Verdict::Hung(_) => "hung".to_owned(),
        Verdict::Exited(Some(code)) => format!("exited {code}"),
        other => format!("{other:?}").to_lowercase(),
    };
    let mut line = format!("{}#{}", result.id.class, result.id.method);
    if result.invocation > 0 {
        line += &format!("[{}]", result.invocation);
    }
    line += &format!(" {verdict}");
    if !result.recording.stubs.is_empty() {
        line += &format!(" stubs {:?}", result.recording.stubs);
    }
    line
}
