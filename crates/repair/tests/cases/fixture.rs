//! A fixture is a small project in one text file, with what a repair should make of it.
//!
//! - `//- main/java/p/A.java` starts a file under `src/`.
//! - In main code, `«a¦b»` is `a` at the base and `b` now.
//! - In tests, `«a¦b»` is `a` before the repair and `b` after it, and `«a¦b¦c»` is `a` at the
//!   base, `b` as the user has left it and `c` after the repair.
//! - `//= outcome` or `//= outcome: words of the reason` ends the line that declares a broken
//!   test. A test without it must not be reported.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use mendel_jvm::Workers;
use mendel_project::{Cache, Cancel, Jdk, NoProgress, Plain, Project, Settings};
use mendel_repair::result::{Repairs, Selection};
use mendel_repair::{Job, Options};

pub const JUNIT3: &[&str] = &["junit:junit:3.8.2"];
pub const JUNIT4: &[&str] = &["junit:junit:4.13.2"];
pub const JUPITER: &[&str] = &["org.junit.jupiter:junit-jupiter:5.14.4"];
pub const LIBRARIES: &[&str] = &[
    "org.junit.jupiter:junit-jupiter:5.14.4",
    "org.assertj:assertj-core:3.27.7",
    "org.hamcrest:hamcrest:3.0",
    "com.google.truth:truth:1.4.5",
];

#[derive(Clone, Copy)]
enum Stage {
    Base,
    Present,
    Repaired,
}

pub struct Fixture {
    text: String,
    pub jars: &'static [&'static str],
    pub release: u32,
    pub jdk: PathBuf,
    pub options: Options,
    /// The character set, and how a file's text is saved.
    pub form: (&'static str, fn(&str) -> Vec<u8>),
}

impl Fixture {
    pub fn new(name: &str, jars: &'static [&'static str], release: u32) -> Self {
        let path =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/cases/fixtures/{name}.txt"));
        let text = fs::read_to_string(path).expect("the fixture exists").replace("\r\n", "\n");
        let options = Options { budget: Duration::from_secs(600), ..Options::default() };
        Self {
            text,
            jars,
            release,
            jdk: mendel_testkit::default_jdk(),
            options,
            form: ("UTF-8", |text| text.into()),
        }
    }

    /// Repairs the project, takes every first candidate, and compares with what is expected.
    pub fn check(&self) -> Repairs {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let (base, root) = (folder.path().join("base"), folder.path().join("project"));
        for (side, stage) in [(&base, Stage::Base), (&root, Stage::Present)] {
            for (path, text) in self.files(stage) {
                let file = side.join(path);
                fs::create_dir_all(file.parent().expect("a file has a folder"))
                    .expect("it is writable");
                fs::write(file, self.form.1(&text)).expect("it is writable");
            }
        }
        let repairs = self.repair(&root);
        let problems = [self.wrong_outcomes(&repairs), self.wrong_files(&repairs)].concat();
        assert!(problems.is_empty(), "\n{}", problems.join("\n"));
        repairs
    }

    fn repair(&self, root: &Path) -> Repairs {
        let cache =
            Cache::at(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")).expect("a cache");
        let jdk = Jdk::at(&self.jdk).expect("a JDK");
        let plain = Plain {
            classpath: mendel_testkit::classpath(self.jars),
            release: Some(self.release),
            encoding: Some(self.form.0.into()),
            ..Plain::default()
        };
        let jvm_args = vec!["-Xmx128m".into(), "-XX:TieredStopAtLevel=1".into()];
        let settings = Settings {
            dir: root.into(),
            base: Some("../base".into()),
            plain: Some(plain),
            jvm_args,
            ..Settings::default()
        };
        let project = Project::open(settings, &cache, &jdk).expect("the project opens");
        let cancel = Cancel::default();
        let workers = Workers::new(jdk, cache.clone(), cancel.clone(), 1).expect("workers");
        let job = Job {
            project: &project,
            workers: &workers,
            cache: &cache,
            options: self.options.clone(),
            progress: &NoProgress,
            cancel: &cancel,
        };
        mendel_repair::repair(&job).unwrap_or_else(|error| panic!("{error}"))
    }

    fn files(&self, stage: Stage) -> BTreeMap<PathBuf, String> {
        let file = |section: &str| {
            let (name, body) = section.split_once('\n')?;
            let text = resolve(body, stage, name.starts_with("main/"));
            (!text.trim().is_empty()).then(|| (Path::new("src").join(name), text))
        };
        self.text.split("//- ").skip(1).filter_map(file).collect()
    }

    fn wrong_outcomes(&self, repairs: &Repairs) -> Vec<String> {
        let files = self.files(Stage::Present);
        let marks =
            files.values().flat_map(|text| text.lines()).filter_map(|line| line.split_once("//= "));
        let mut expected: Vec<(&str, &str)> = marks
            .map(|(code, mark)| {
                let before_parameters = code
                    .rsplit_once("void ")
                    .map_or(code, |(_, rest)| rest)
                    .split(['(', '{'])
                    .next();
                (
                    before_parameters
                        .and_then(|start| start.split_whitespace().last())
                        .unwrap_or_default(),
                    mark,
                )
            })
            .collect();
        let mut problems = Vec::new();
        let mut met = Vec::new();
        for test in &repairs.tests {
            let name = test.id.rsplit(['#', '.']).next().unwrap_or_default();
            let outcome = format!("{:?}", test.outcome).to_lowercase();
            let fits = |mark: &str| {
                let (wanted, words) = mark.split_once(": ").unwrap_or((mark, ""));
                wanted.replace('-', "") == outcome && test.reason.contains(words)
            };
            met.push(name);
            if !expected.iter().any(|(method, mark)| *method == name && fits(mark)) {
                problems.push(format!(
                    "unexpected: {} is {outcome}: {} ({})",
                    test.id, test.reason, test.failure
                ));
            }
        }
        expected.retain(|(method, _)| !met.contains(method));
        problems.extend(
            expected.iter().map(|(method, mark)| format!("not reported: {method}, {mark}")),
        );
        problems
    }

    fn wrong_files(&self, repairs: &Repairs) -> Vec<String> {
        let all: Vec<Selection> =
            (0..repairs.groups.len()).map(|group| Selection { group, candidate: 0 }).collect();
        let updates = repairs.updates(&all).expect("the first candidates agree");
        let present = self.files(Stage::Present);
        let compare = |(path, expected): (PathBuf, String)| {
            let update = updates.iter().find(|update| update.path == path);
            let untouched = || self.form.1(present.get(&path).map_or("", String::as_str));
            let actual = update.map_or_else(untouched, |update| update.after.clone());
            let expected = self.form.1(&expected);
            let (wanted, got) =
                (String::from_utf8_lossy(&expected), String::from_utf8_lossy(&actual));
            let diff = similar::TextDiff::from_lines(&wanted, &got)
                .unified_diff()
                .context_radius(1)
                .header("expected", &path.to_string_lossy())
                .to_string();
            (actual != expected).then_some(diff)
        };
        self.files(Stage::Repaired).into_iter().filter_map(compare).collect()
    }
}

fn resolve(body: &str, stage: Stage, is_main: bool) -> String {
    let mut pieces = body.split('«');
    let mut text = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        let (choices, rest) = piece.split_once('»').expect("each « is closed");
        let choices: Vec<&str> = choices.split('¦').collect();
        let index = match stage {
            Stage::Base => 0,
            Stage::Present if !is_main => choices.len() - 2,
            Stage::Present | Stage::Repaired => choices.len() - 1,
        };
        text = text + choices[index] + rest;
    }
    text
}
