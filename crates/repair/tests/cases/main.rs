//! Whole repair runs on small projects, with real JVMs. `fixture.rs` describes their format.

mod fixture;

use std::time::Duration;

use fixture::{Fixture, JUNIT3, JUNIT4, JUPITER, LIBRARIES};
use mendel_java::assertions::Table;
use mendel_repair::result::{GroupKind, Outcome};

#[test]
fn values_are_spelled_as_the_test_spelled_them() {
    Fixture::new("values", JUPITER, 17).check();
}

#[test]
fn an_expectation_changes_where_it_is_defined_and_inputs_never_do() {
    Fixture::new("definitions", JUNIT4, 8).check();
}

#[test]
fn rows_of_parameterized_tests_and_golden_files_are_edited() {
    Fixture::new("rows", JUPITER, 17).check();
}

#[test]
fn collections_and_objects_change_in_their_parts() {
    Fixture::new("collections", JUPITER, 17).check();
}

#[test]
fn a_literal_is_found_behind_builders_helpers_and_nested_objects() {
    Fixture::new("built", LIBRARIES, 11).check();
}

#[test]
fn formulas_are_solved_for_the_literal_that_changed() {
    Fixture::new("formulas", LIBRARIES, 17).check();
}

#[test]
fn only_the_literal_that_the_user_names_is_changed() {
    let mut fixture = Fixture::new("pointed", JUNIT4, 8);
    let pointers = ["TaxiTest.java:10:22", "p/TaxiTest.java:14"];
    fixture.options.literals = pointers.map(|pointer| pointer.parse().unwrap()).into();
    assert_eq!(fixture.check().notes, ["No repair changes the literal at p/TaxiTest.java:14."]);
}

#[test]
fn assertj_hamcrest_and_truth_are_understood() {
    Fixture::new("libraries", LIBRARIES, 11).check();
}

#[test]
fn exceptions_follow_the_code_in_every_form_of_junit_4() {
    Fixture::new("exceptions4", JUNIT4, 8).check();
}

#[test]
fn exceptions_follow_the_code_in_jupiter_and_assertj() {
    Fixture::new("exceptions5", LIBRARIES, 11).check();
}

#[test]
fn testng_is_run_and_repaired_in_old_and_new_versions() {
    for jars in [&["org.testng:testng:6.14.3"], &["org.testng:testng:7.11.0"]] {
        Fixture::new("testng", jars, 11).check();
    }
}

#[test]
fn a_library_class_that_one_test_leaves_unusable_does_not_fail_the_next() {
    Fixture::new("spoilt", JUNIT4, 8).check();
}

#[test]
fn renames_are_followed_at_every_site() {
    let repairs = Fixture::new("renames", JUNIT4, 8).check();
    let kinds: Vec<GroupKind> = repairs.groups.iter().map(|group| group.kind).collect();
    assert!(kinds.is_sorted() && kinds.contains(&GroupKind::Expectation));
    let close_call = repairs.groups.iter().find(|group| group.choice.is_some()).unwrap();
    assert_eq!(close_call.candidates.len(), 2);
}

#[test]
fn calls_follow_changed_parameters_and_new_ways_to_make_an_object() {
    Fixture::new("signatures", JUPITER, 17).check();
}

#[test]
fn results_exceptions_stubs_and_mocks_follow_changed_types() {
    const WITH_MOCKS: &[&str] = &[JUPITER[0], "org.mockito:mockito-core:4.11.0"];
    Fixture::new("types", WITH_MOCKS, 17).check();
}

#[test]
fn a_replaced_class_is_found_by_search_and_a_removed_feature_is_obsolete() {
    let repairs = Fixture::new("replaced", JUNIT4, 8).check();
    let obsolete = repairs.tests.iter().find(|test| test.outcome == Outcome::Obsolete).unwrap();
    assert!(obsolete.changes[0].removed.concat().contains("boolean wire"));
    assert!(repairs.groups.iter().all(|group| group.ranking.is_some()));
}

#[test]
fn graphs_of_broken_calls_are_replaced_together() {
    Fixture::new("graphs", JUNIT4, 11).check();
}

#[test]
fn guesses_are_neutral_or_taken_from_the_code_around() {
    Fixture::new("guesses", JUNIT4, 11).check();
}

#[test]
fn members_are_followed_to_builders_arguments_and_other_names() {
    Fixture::new("moves", JUNIT4, 11).check();
}

#[test]
fn a_compile_error_breaks_only_the_tests_that_depend_on_its_member() {
    Fixture::new("members", JUPITER, 11).check();
}

#[test]
fn edits_that_would_pass_but_spoil_the_test_are_not_made() {
    Fixture::new("traps", LIBRARIES, 11).check();
}

#[test]
fn what_the_user_wrote_is_never_repaired() {
    Fixture::new("history", JUNIT4, 8).check();
}

#[test]
fn slips_and_unsteady_values_get_a_verdict_and_no_patch() {
    let mut fixture = Fixture::new("verdicts", JUNIT4, 8);
    fixture.options.test_time_limit = Duration::from_secs(5);
    let repairs = fixture.check();
    for test in repairs.tests.iter().filter(|test| test.outcome == Outcome::Regression) {
        let shown = test.changes[0].added.concat();
        assert!(shown.contains(test.id.rsplit('#').next().unwrap()), "{}: {shown}", test.id);
        assert!(!test.stack.is_empty(), "{}", test.id);
    }
}

#[test]
fn a_project_can_add_its_own_helpers_and_constructors() {
    let mut fixture = Fixture::new("extended", JUNIT4, 8);
    let rule =
        "class = 'p.Checks'\nmethod = 'checkPrice'\ncheck = 'equals'\nactual = 0\nexpected = 1";
    let constructor = "class = 'p.Money'\ntemplate = '{class}.cents({getCents})'";
    let rows = (vec![toml::from_str(rule).unwrap()], vec![toml::from_str(constructor).unwrap()]);
    fixture.options.table = Table::with(rows.0, rows.1).unwrap();
    fixture.check();
}

#[test]
fn junit_3_is_repaired_on_every_jdk() {
    for jdk in mendel_testkit::jdks() {
        let mut fixture = Fixture::new("junit3", JUNIT3, 8);
        fixture.jdk = jdk;
        fixture.check();
    }
}

#[test]
fn a_file_keeps_its_byte_order_mark_and_line_endings() {
    let mut fixture = Fixture::new("junit3", JUNIT3, 8);
    fixture.form = ("UTF-8", |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into());
    fixture.check();
}

#[test]
fn a_file_keeps_its_encoding() {
    let mut fixture = Fixture::new("junit3", JUNIT3, 8);
    fixture.form = ("ISO-8859-1", |text| text.chars().map(|c| u8::try_from(c).unwrap()).collect());
    fixture.check();
}
