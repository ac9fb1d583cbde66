//! Each kind of obstacle is told from the others, and the help that it comes with can be pasted.

use std::collections::{BTreeMap, BTreeSet};

use mendel_generate::Explaining;
use mendel_generate::obstacle::{Obstacle, ObstacleKind};
use mendel_generate::result::Generated;

use crate::support::*;

fn explaining(class: &str, source: &str, searches: bool) -> Sample {
    let mut sample = Sample::new(class, source);
    sample.explaining = Some(Explaining { searches, writes_tests: false });
    sample.batches = 40;
    sample
}

/// Compares each line's obstacles with its comment: a kind, and a part of the subject.
#[track_caller]
fn assert_as_commented(source: &str, generated: &Generated) {
    let comments = (1..)
        .zip(source.lines())
        .filter_map(|(line, text)| Some((line, text.split_once(" // ")?.1.split_once(' ')?)));
    let expected = BTreeMap::from_iter(comments);
    let (obstacles, mut found) = (&generated.explanation.obstacles, BTreeSet::new());
    for obstacle in obstacles {
        for line in obstacle.branches.iter().filter_map(|it| it.line) {
            let is_it = |(kind, part): &(&str, &str)| {
                obstacle.kind.name() == *kind && obstacle.subject.contains(part)
            };
            assert!(expected.get(&line).is_some_and(is_it), "line {line}: {obstacle:#?}");
            found.insert(line);
        }
    }
    assert_eq!(found, expected.into_keys().collect());
    assert!(obstacles.is_sorted_by_key(|it| std::cmp::Reverse(it.branches.len())));
}

fn about<'a>(generated: &'a Generated, subject: &str) -> &'a Obstacle {
    let mut obstacles = generated.explanation.obstacles.iter();
    obstacles.find(|it| it.subject.contains(subject)).expect("an obstacle about that")
}

fn help(generated: &Generated, subject: &str) -> String {
    about(generated, subject).advice.as_ref().expect("some help").code.join("\n") + "\n"
}

#[test]
fn only_what_a_branch_depends_on_is_blamed_and_pasted_help_takes_effect() {
    let source = include_str!("fixtures/Customs.java");
    let mut sample = explaining("Customs", source, true);
    let first = sample.generate("Customs");
    assert_as_commented(source, &first);
    for innocent in ["java.io.PrintStream.println", "java.lang.System.nanoTime", "shop.Label"] {
        let candidate = first.explanation.candidates.iter().find(|it| it.subject == innocent);
        assert!(candidate.is_some_and(|it| !it.is_blamed), "{innocent}: {candidate:?}");
    }
    let chain = Vec::from_iter(about(&first, "Trailer").chain.iter().map(|it| &*it.what));
    assert_eq!(
        chain[..2],
        [
            "`isSealed` is written by seal(String)",
            "in the closest test `truck.trailer.isSealed` is false"
        ]
    );

    // The first is the whole file, and the others give their methods. Only the factory is completed.
    let members = |subject| {
        let text = help(&first, subject);
        text[text.find("    static").expect("a method")..text.rfind('}').expect("a class")]
            .to_owned()
    };
    let factory = members("Waiver").replace(
        "return null;",
        "Waiver[] got = {null}; Waiver.grant(it -> got[0] = it); return got[0];",
    );
    let (class, more) =
        (help(&first, "getenv"), [factory, members("Trailer"), members("digest")].concat());
    let file = &about(&first, "getenv").advice.as_ref().expect("some help").file;
    sample.write(
        &file.to_string_lossy(),
        &format!("{}{more}}}\n", class.trim_end().trim_end_matches('}')),
    );
    sample.configure(&(help(&first, "weigh") + &help(&first, "readAllLines")));
    let second = sample.generate("Customs");
    assert_eq!(second.help.problems, [""; 0]);
    assert_eq!((second.help.infeasible.len(), second.help.stubbed.len()), (1, 5));
    for gone in ["Waiver", "getenv", "weigh"] {
        assert!(second.explanation.obstacles.iter().all(|it| !it.subject.contains(gone)), "{gone}");
    }
}

#[test]
fn a_branch_behind_a_long_loop_gets_a_written_test_from_the_loops_summary() {
    let mut sample = Sample::new(
        "Meter",
        "package shop;
        public class Meter {
            private long ticks;
            public boolean run(long seconds) {
                while (seconds > 0) { seconds--; ticks += 2; }
                return ticks == 1_500_000;
            }
        }",
    );
    (sample.explaining, sample.batches) =
        (Some(Explaining { searches: true, writes_tests: true }), 10);
    let generated = sample.generate("Meter");
    assert_all_covered(&generated);
    assert_has(&generated, &["assertTrue("]);
}

#[test]
fn what_the_existing_tests_miss_is_explained_from_their_own_runs() {
    let source = r#"package shop;
        public class Fare {
            public static int of(int age) {
                if (System.getProperty("fare.free") != null) { // external-call getProperty
                    return 0;
                }
                return age * 2 > 130 ? 1 : 2; // solver age * 2 > 130
            }
            public static int group(int size) {
                return size > 9 ? 5 : 6; // unknown group(int)
            }
        }"#;
    let sample = explaining("Fare", source, false);
    let test = "package shop; public class FareTest { @org.junit.Test public void adult() { Fare.of(30); } }";
    sample.write("src/test/java/shop/FareTest.java", test);
    let generated = sample.generate("Fare");
    assert_as_commented(source, &generated);
    let solver = about(&generated, "age");
    assert_eq!(
        (solver.kind, &*solver.message),
        (ObstacleKind::Solver, "no test has such values as `age = 66`")
    );
    let lines = &generated.explanation.lines;
    assert!(lines[&5].is_never_run && lines[&10].is_never_run && !lines[&7].is_never_run);
}
