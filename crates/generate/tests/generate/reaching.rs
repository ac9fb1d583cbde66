//! The search builds what a class needs, and reaches branches that chance does not.

use crate::support::*;

#[test]
fn arguments_come_from_builders_subtypes_enums_collections_readers_and_lambdas() {
    let generated = Sample::new("Till", include_str!("fixtures/Till.java")).generate("shop.Till");
    assert_all_covered(&generated);
    assert_has(&generated, &["new StringReader(", " -> ", ".build()", "Till.Day."]);
    assert!(generated.faults_caught * 10 >= generated.faults_reached * 8);
}

#[test]
fn coupled_equations_narrow_windows_and_joined_strings_are_reached() {
    assert_all_covered(&Sample::new("Safe", include_str!("fixtures/Safe.java")).generate("shop"));
}

#[test]
fn one_seed_gives_one_file() {
    let sample = Sample::new("Price", include_str!("fixtures/Price.java"));
    let [first, second] = [(); 2].map(|()| sample.generate("Price"));
    assert!(!first.was_cut_short);
    assert_eq!(text(&first), text(&second));
}

#[test]
fn only_what_the_existing_tests_miss_is_added_and_their_calls_are_material() {
    let sample = Sample::new(
        "Door",
        r#"package shop;
        public class Door {
            public static int open(String word, int turns) {
                if (word.hashCode() * 31L + word.length() != "a long way round".hashCode() * 31L + 16) return 0;
                return turns > 2 ? 2 : 1;
            }
        }"#,
    );
    sample.write(
        "src/test/java/shop/DoorGeneratedTest.java",
        r#"package shop;
        public class DoorGeneratedTest {
            @org.junit.Test public void opens() {
                org.junit.Assert.assertEquals(0, Door.open("", 1));
                org.junit.Assert.assertEquals(1, Door.open("a long way round", 1));
            }
        }"#,
    );
    let generated = sample.generate("Door");
    assert_all_covered(&generated);
    assert_eq!((generated.branches.covered_before, generated.branches.total), (3, 4));
    let file = generated.file.unwrap();
    assert_eq!(file.tests.len(), 1, "{}", file.text);
    assert!(file.path.ends_with("src/test/java/shop/DoorGenerated2Test.java"));
}

#[test]
fn a_misspelt_class_is_answered_with_the_nearest() {
    let sample = Sample::new("Price", include_str!("fixtures/Price.java"));
    let error = sample.try_generate("shop.Prize").unwrap_err().to_string();
    assert!(error.ends_with("Did you mean `shop.Price`?"), "{error}");
}

#[test]
fn interfaces_and_abstract_classes_get_stubs_and_serialisation_a_round_trip() {
    let sample = Sample::new("Checkout", include_str!("fixtures/Checkout.java"));
    let generated = sample.generate("Checkout");
    assert_all_covered(&generated);
    assert_has(
        &generated,
        &[
            "private static class StubStock implements Stock<String> {",
            "private static class StubCheckout extends Checkout {",
            "assertEquals(1, stubStock.takeCalls);",
            "Serial.roundTrip(",
        ],
    );
    assert_eq!(generated.likely_bugs().count(), 0);
}

#[test]
fn a_switch_on_strings_counts_its_cases_and_a_pattern_gets_a_match() {
    let sample = Sample::new(
        "Code",
        r#"package shop;
        public class Code {
            private static final java.util.regex.Pattern FORM = java.util.regex.Pattern.compile("[A-Z]{3}-[0-9]{4}/x+");
            public static boolean isValid(String code) { return FORM.matcher(code).matches() ? true : false; }
            public static int rank(String size) {
                switch (size) { case "small": return 1; case "large": return 2; default: return 0; }
            }
        }"#,
    );
    let generated = Sample { batches: 30, ..sample }.generate("Code");
    assert_all_covered(&generated);
    assert_eq!(generated.branches.total, 5);
}

#[test]
fn a_buffer_without_an_array_is_made() {
    let source = "package shop; public class Tape {
        public static int size(java.nio.LongBuffer data) { return data.hasArray() ? data.array().length : -1; }
    }";
    assert_all_covered(&Sample::new("Tape", source).generate("Tape"));
}
