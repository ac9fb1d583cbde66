//! Makes a project of some sources, and generates tests for one of its classes.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use mendel_generate::result::Generated;
use mendel_generate::{Explaining, GenerateError, Job, Options, generate, help};
use mendel_jvm::Workers;
use mendel_project::{Cache, Cancel, Jdk, Plain, Progress, Project, Settings};
use tempfile::TempDir;

pub const JUNIT_4: &[&str] = &["junit:junit:4.13.2"];

fn cache() -> Cache {
    Cache::at(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("jvm")).expect("a writable target")
}

/// One for each JDK of `MENDEL_TEST_JDKS`.
pub static JDKS: LazyLock<Vec<Workers>> = LazyLock::new(|| {
    let jdks = mendel_testkit::jdks().into_iter().map(|home| Jdk::at(&home).expect("a JDK"));
    jdks.map(|jdk| Workers::new(jdk, cache(), Cancel::default(), 1).expect("a JDK")).collect()
});

pub struct Sample {
    pub folder: TempDir,
    pub classpath: Vec<PathBuf>,
    pub workers: &'static Workers,
    pub release: Option<u32>,
    /// The search is interrupted after so many batches, so that no test depends on the time.
    pub batches: usize,
    pub help: help::Settings,
    pub explaining: Option<Explaining>,
}

/// Interrupts the job as a user would.
struct Patience<'a> {
    batches_left: std::sync::Mutex<usize>,
    stop: &'a Cancel,
    is_searching: std::sync::atomic::AtomicBool,
}

impl Progress for Patience<'_> {
    fn stage(&self, what: &str) {
        self.is_searching.store(what.starts_with("Searching"), std::sync::atomic::Ordering::SeqCst);
    }

    fn advance(&self, _done: usize, _total: Option<usize>) {
        let mut left = self.batches_left.lock().expect("no panic");
        *left =
            left.saturating_sub(self.is_searching.load(std::sync::atomic::Ordering::SeqCst).into());
        if *left == 0 {
            self.stop.cancel();
        }
    }
}

impl Sample {
    /// The source is that of a class in the package `shop`.
    pub fn new(class: &str, source: &str) -> Self {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let (classpath, workers) = (mendel_testkit::classpath(JUNIT_4), &JDKS[JDKS.len() / 2]);
        let sample = Self {
            folder,
            classpath,
            workers,
            release: None,
            batches: 1_000,
            help: Default::default(),
            explaining: None,
        };
        sample.write(&format!("src/main/java/shop/{class}.java"), source);
        sample
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.folder.path().join(path);
        fs::create_dir_all(path.parent().expect("a folder")).expect("a writable folder");
        fs::write(path, text).expect("a writable folder");
    }

    /// Takes the help that `mendel.toml` would give.
    pub fn configure(&mut self, text: &str) {
        let table: toml::Table = text.parse().expect("TOML");
        let list = |key| table.get(key).cloned().unwrap_or(toml::Value::Array(Vec::new()));
        self.help = help::Settings {
            folder: self.folder.path().into(),
            blocks: list("help").try_into().expect("blocks of help"),
            marks: list("infeasible").try_into().expect("marks"),
        };
    }

    pub fn try_generate(&self, target: &str) -> Result<Vec<Generated>, GenerateError> {
        let (cache, stop) = (cache(), Cancel::default());
        let plain =
            Plain { classpath: self.classpath.clone(), release: self.release, ..Plain::default() };
        let settings =
            Settings { dir: self.folder.path().into(), plain: Some(plain), ..Settings::default() };
        let project = Project::open(settings, &cache, self.workers.jdk())?;
        let options = Options {
            targets: vec![target.into()],
            budget: Duration::from_secs(600),
            z3: Some(mendel_testkit::z3()),
            help: self.help.clone(),
            explaining: self.explaining,
            ..Options::default()
        };
        let progress = &Patience {
            batches_left: self.batches.into(),
            stop: &stop,
            is_searching: false.into(),
        };
        let job = Job {
            project: &project,
            workers: self.workers,
            cache: &cache,
            options,
            progress,
            cancel: &stop,
        };
        let mut all = Vec::new();
        generate::<GenerateError>(&job, &mut |generated| {
            all.push(generated);
            Ok(())
        })?;
        Ok(all)
    }

    pub fn generate(&self, target: &str) -> Generated {
        self.try_generate(target).expect("the generator runs").remove(0)
    }
}

pub fn text(generated: &Generated) -> &str {
    &generated.file.as_ref().expect("some tests").text
}

#[track_caller]
pub fn assert_all_covered(generated: &Generated) {
    assert!(generated.uncovered.is_empty(), "{:#?}", generated.uncovered);
    assert_eq!(generated.discarded, 0, "{}", text(generated));
}

#[track_caller]
pub fn assert_has(generated: &Generated, parts: &[&str]) {
    for part in parts {
        assert!(text(generated).contains(part), "no `{part}` in\n{}", text(generated));
    }
}
