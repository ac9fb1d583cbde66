//! The written tests follow the project's conventions, assert only what holds every time, and
//! leave bugs to the report.

use mendel_generate::result::SuspicionKind;

use crate::support::*;

fn price() -> Sample {
    Sample { batches: 30, ..Sample::new("Price", include_str!("fixtures/Price.java")) }
}

#[test]
fn tests_are_named_after_what_they_check() {
    let generated = price().generate("Price");
    assert_all_covered(&generated);
    assert_has(
        &generated,
        &[
            "public void parseRejectsEmptyText() {",
            "assertThrows(IllegalArgumentException.class, () -> Price.parse(\"\"));",
        ],
    );
}

#[test]
fn jupiter_and_assertj_are_used_where_the_project_uses_them() {
    let jars = [
        "org.junit.jupiter:junit-jupiter:5.14.4",
        "org.junit.platform:junit-platform-launcher:1.14.4",
        "org.assertj:assertj-core:3.27.7",
    ];
    let sample = Sample { classpath: mendel_testkit::classpath(&jars), ..price() };
    sample.write(
        "src/test/java/shop/OtherTest.java",
        "package shop; class OtherTest { @org.junit.jupiter.api.Test void adds() {
            org.assertj.core.api.Assertions.assertThat(1 + 1).isEqualTo(2); } }",
    );
    let generated = sample.generate("Price");
    assert_all_covered(&generated);
    assert_has(
        &generated,
        &[
            "\nclass PriceGeneratedTest {",
            "jupiter.api.Test;",
            "assertThatThrownBy(",
            ").isEqualTo(",
        ],
    );
}

#[test]
fn junit_3_gets_a_test_case_and_a_catch() {
    let generated =
        Sample { classpath: mendel_testkit::classpath(&["junit:junit:3.8.2"]), ..price() }
            .generate("Price");
    assert_all_covered(&generated);
    assert_has(
        &generated,
        &["extends TestCase", "void testParse", "catch (IllegalArgumentException expected)"],
    );
}

#[test]
fn what_varies_is_not_asserted() {
    let sample =
        Sample { batches: 10, ..Sample::new("Ticket", include_str!("fixtures/Ticket.java")) };
    // `Set.of` needs Java 9.
    let sample = Sample { workers: JDKS.iter().max_by_key(|it| it.jdk().major).unwrap(), ..sample };
    let generated = sample.generate("Ticket");
    assert_has(&generated, &["ticket.getSeats())"]);
    let asserts_it = |line: &&str| {
        line.contains("assert") && line.contains("Varying") && !line.contains("assertNotNull")
    };
    assert_eq!(text(&generated).lines().find(asserts_it), None);
}

#[test]
fn crashes_and_a_broken_equals_are_reported_and_not_expected() {
    let sample =
        Sample { batches: 20, ..Sample::new("Label", include_str!("fixtures/Label.java")) };
    let generated = sample.generate("Label");
    let found = generated.suspicions.iter().map(|it| (it.kind, &*it.method.name, &*it.what));
    assert_eq!(
        Vec::from_iter(found),
        [
            (SuspicionKind::BrokenEquals, "equals", "is true for objects whose hash codes differ"),
            (SuspicionKind::Crash, "initial", "throws StringIndexOutOfBoundsException"),
            (SuspicionKind::CrashOnNull, "startsWith", "throws NullPointerException"),
        ]
    );
    assert_eq!(
        generated.suspicions[1].code,
        ["Label label = new Label(\"\");", "label.initial();"]
    );
    assert!(!text(&generated).contains("StringIndexOutOfBounds"));
    assert_has(&generated, &["assertThrows(NullPointerException.class, () -> new Label(null));"]);
}

#[test]
fn internal_fields_are_not_written_and_one_bad_state_is_one_finding() {
    let sample = Sample::new(
        "Drawer",
        "package shop;
        public class Drawer {
            int secret;
            private int[] coins = {1, 2};
            public void close() { coins = null; }
            public int first() { return coins[0]; }
            public int second() { return secret == 7 ? 0 : coins[1]; }
            int at(int index) { return coins[index]; }
        }",
    );
    let generated = Sample { batches: 20, ..sample }.generate("Drawer");
    assert!(!text(&generated).contains(".secret"), "{}", text(&generated));
    assert_eq!(generated.suspicions.len(), 1, "{:#?}", generated.suspicions);
}
