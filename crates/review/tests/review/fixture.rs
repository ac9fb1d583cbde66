//! Runs a fixture. `--- Name` starts a class of the package `shop`, and `«old¦new»` is text that
//! differs between the sides. The lines under `--- expected`, if any, are all that the review may say, apart
//! from invariants; those under `--- invariants` are some of what it says of them, and one that
//! starts with `!` must not be part of any. Those under `--- findings` are all the findings.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use mendel_jvm::Workers;
use mendel_project::{Cache, Cancel, Jdk, NoProgress, Plain, Project, Settings};
use mendel_review::result::Review;
use mendel_review::{Job, Options, review};

pub const JUNIT_4: &[&str] = &["junit:junit:4.13.2"];
pub const JUNIT_5: &[&str] = &[
    "org.junit.jupiter:junit-jupiter:5.14.4",
    "org.junit.platform:junit-platform-launcher:1.14.4",
];

pub fn check(fixture: &str, libraries: &[&str], jdk: &Path) {
    check_with(fixture, libraries, jdk, Options::default());
}

pub fn check_with(fixture: &str, libraries: &[&str], jdk: &Path, options: Options) -> Review {
    let sections =
        Vec::from_iter(fixture.split("--- ").skip(1).map(|it| it.split_once('\n').unwrap()));
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in sections.iter().filter(|(name, _)| name.starts_with(char::is_uppercase)) {
        for (side, root) in ["old", "new"].into_iter().enumerate() {
            let kind = if name.ends_with("Test") { "test" } else { "main" };
            let path = folder.path().join(format!("{root}/src/{kind}/java/shop/{name}.java"));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("package shop; import java.util.*; {}", version(text, side)))
                .unwrap();
        }
    }
    let found = run(folder.path(), libraries, jdk, options);
    let wanted = |section: &str| {
        let texts = sections.iter().filter(|(name, _)| *name == section);
        BTreeSet::from_iter(
            texts
                .flat_map(|(_, text)| text.lines())
                .filter(|line| !line.is_empty())
                .map(String::from),
        )
    };
    let (said, expected) = (statements(&found), wanted("expected"));
    let list =
        |lines: Vec<&String>| String::from_iter(lines.into_iter().map(|line| format!("{line}\n")));
    assert!(
        said == expected || expected.is_empty(),
        "missing:\n{}unexpected:\n{}",
        list(expected.difference(&said).collect()),
        list(said.difference(&expected).collect())
    );
    let findings = BTreeSet::from_iter(found.findings.iter().map(|it| {
        let fault = it.fault.as_ref().map_or("", |_| " [fault]");
        format!("{} {}: {}{fault}", it.kind, found.methods[it.method].label, it.message)
    }));
    let expected = wanted("findings");
    assert!(
        expected.is_empty() || findings == expected,
        "found:\n{}",
        list(findings.iter().collect())
    );
    let invariants = invariants(&found);
    for line in wanted("invariants") {
        let is_met = line.strip_prefix('!').map_or(invariants.contains(&line), |part| {
            !invariants.iter().any(|it| it.contains(part))
        });
        assert!(is_met, "`{line}` is not met by:\n{}", list(invariants.iter().collect()));
    }
    found
}

fn version(text: &str, side: usize) -> String {
    let choose = |part: &str| match part.split_once('»') {
        Some((choice, rest)) => format!("{}{rest}", choice.split('¦').nth(side).unwrap()),
        None => part.to_owned(),
    };
    text.split('«').map(choose).collect()
}

fn run(folder: &Path, libraries: &[&str], jdk: &Path, options: Options) -> Review {
    let cache = Cache::at(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("jvm")).unwrap();
    let (jdk, cancel) = (Jdk::at(jdk).unwrap(), Cancel::default());
    let workers = Workers::new(jdk.clone(), cache.clone(), cancel.clone(), 1).unwrap();
    let plain = Some(Plain { classpath: mendel_testkit::classpath(libraries), ..Plain::default() });
    let settings = Settings {
        dir: folder.join("new"),
        base: Some("../old".into()),
        plain,
        ..Settings::default()
    };
    let project = Project::open(settings, &cache, &jdk).unwrap();
    review(&Job {
        project: &project,
        workers: &workers,
        cache: &cache,
        options,
        progress: &NoProgress,
        cancel: &cancel,
    })
    .unwrap()
}

fn statements(review: &Review) -> BTreeSet<String> {
    let mut lines = BTreeSet::from_iter(review.notes.iter().map(|note| format!("note {note}")));
    for method in &review.methods {
        lines
            .extend(method.source_changed().then(|| format!("{:?} {}", method.edit, method.label)));
        lines.extend(method.differences.first().map(|it| {
            let outcome = &it.outcomes[0];
            format!(
                "differs {}: {}: {} was {}, now {}",
                method.label, it.call, outcome.subject, outcome.was, outcome.now
            )
        }));
    }
    lines.extend(
        review
            .findings
            .iter()
            .map(|it| format!("{} {}: {}", it.kind, review.methods[it.method].label, it.message)),
    );
    lines.extend(
        review
            .verdicts
            .iter()
            .map(|it| format!("{} {}", if it.passes_now { "passes" } else { "fails" }, it.test)),
    );
    lines
}

fn invariants(review: &Review) -> BTreeSet<String> {
    let mut lines = BTreeSet::new();
    for method in &review.methods {
        for (view, point) in method
            .invariants
            .iter()
            .flat_map(|(view, points)| points.iter().map(move |it| (view, it)))
        {
            for change in &point.changes {
                let signed = [("-", &change.was), ("+", &change.now)]
                    .into_iter()
                    .filter_map(|(sign, text)| Some((sign, text.as_ref()?)));
                lines.extend(
                    signed.map(|(sign, text)| {
                        format!("{} {} {sign} {text}", method.label, view.name())
                    }),
                );
                assert!(
                    change.witness.test.starts_with("shop.") && !change.witness.values.is_empty()
                );
            }
        }
    }
    lines
}
