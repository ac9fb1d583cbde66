//! Whole reviews of small projects. Each fixture holds both sides and what has to be reported.

#![cfg(test)]

mod fixture;

use fixture::{JUNIT_4, JUNIT_5, check, check_with};
use mendel_review::Options;
use mendel_review::result::Kind;

#[test]
fn differences_are_followed_and_found_on_every_jdk() {
    for jdk in mendel_testkit::jdks() {
        check(include_str!("fixtures/differences.txt"), JUNIT_4, &jdk);
    }
}

#[test]
fn refactorings_and_noise_report_nothing() {
    check(include_str!("fixtures/quiet.txt"), JUNIT_5, &mendel_testkit::default_jdk());
}

#[test]
fn changed_tests_run_on_both_sources() {
    check(include_str!("fixtures/views.txt"), JUNIT_5, &mendel_testkit::default_jdk());
}

#[test]
fn invariants_of_each_kind_are_compared() {
    check(include_str!("fixtures/invariants.txt"), JUNIT_4, &mendel_testkit::default_jdk());
}

#[test]
fn gutted_tests_are_reported_and_reworded_ones_are_not() {
    let libraries = [JUNIT_5, &["org.assertj:assertj-core:3.27.3"]].concat();
    let options = Options { only_test_edits: true, ..Options::default() };
    check_with(
        include_str!("fixtures/weakened.txt"),
        &libraries,
        &mendel_testkit::default_jdk(),
        options,
    );
}

fn search_for_inputs(fixture: &str) -> mendel_review::result::Review {
    let budget = std::time::Duration::from_secs(6);
    let generating = Some(mendel_generate::Options { budget, ..Default::default() });
    let options = Options { generating, ..Options::default() };
    check_with(fixture, JUNIT_4, &mendel_testkit::default_jdk(), options)
}

#[test]
fn the_generator_finds_the_boundary_that_no_test_has_and_nothing_in_a_refactoring() {
    let found = search_for_inputs(include_str!("fixtures/inputs.txt"));
    let of_kind = |kind| Vec::from_iter(found.findings.iter().filter(|it| it.kind == kind));
    let inputs = of_kind(Kind::DifferingInput);
    assert!(
        inputs.iter().all(|it| found.methods[it.method].label == "Post.fee(int)"),
        "{inputs:?}"
    );
    assert_eq!(inputs[0].code, ["Post.fee(4321);"]);
    assert_eq!(inputs[0].message, "The last line gives 9 on the old code, and gives 5 on the new.");
    let offered = of_kind(Kind::UntestedChange)[0].code.join("\n");
    assert!(offered.contains("@Test") && offered.contains("Post.isFree("), "{offered}");
    assert!(found.offers[0].path.starts_with("shop"), "{:?}", found.offers);
}

#[test]
fn an_input_brings_the_calls_that_set_the_static_state_which_it_needs() {
    let generating = Some(mendel_generate::Options::default());
    let (options, jdk) =
        (Options { generating, ..Options::default() }, mendel_testkit::default_jdk());
    let found = check_with(include_str!("fixtures/static_state.txt"), JUNIT_4, &jdk, options);
    let input = found.findings.iter().find(|it| it.kind == Kind::DifferingInput).unwrap();
    assert!(input.code[0].starts_with("Stamp.worth("), "{:?}", input.code);
    assert_eq!(input.code[1..], ["Stamp.print();"]);
}

#[test]
fn a_change_that_an_initializer_runs_shows_in_the_classes_that_come_later() {
    let (fixture, jdk) = (include_str!("fixtures/initializer.txt"), mendel_testkit::default_jdk());
    let found = check_with(fixture, JUNIT_4, &jdk, Options::default());
    assert_eq!(Vec::from_iter(found.verdicts.iter().map(|it| &it.test)), ["shop.QuoteTest#quotes"]);
    let tax = found.methods.iter().find(|it| it.label == "Quote.tax(int)").unwrap();
    assert_eq!(tax.differences[0].outcomes[0].now, "21");
}

#[test]
fn a_helper_that_returns_early_or_fails_is_an_assertion() {
    let (fixture, jdk) = (include_str!("fixtures/early_return.txt"), mendel_testkit::default_jdk());
    let options = Options { only_test_edits: true, ..Options::default() };
    let found = check_with(fixture, JUNIT_4, &jdk, options).findings;
    assert_eq!(found[0].message, "`mentions(e, \"wrong code\")` is gone.");
}

#[test]
fn differences_off_the_plain_way_are_found_but_none_in_clocks_or_kinds_of_list() {
    let found = search_for_inputs(include_str!("fixtures/detours.txt"));
    let inputs = found.findings.iter().filter(|it| it.kind == Kind::DifferingInput);
    let inputs = Vec::from_iter(inputs.map(|it| it.code.join(" ")));
    let ways = ["Van.book(", ".movedArguments", "Toll.BRIDGE", "catch (", "Character.class"];
    for way in ways {
        assert!(inputs.iter().any(|it| it.contains(way)), "no {way} in {inputs:#?}");
    }
    assert!(
        !inputs
            .iter()
            .any(|it| ["elapsed", "stops", "fareArguments"].iter().any(|no| it.contains(no))),
        "{inputs:#?}"
    );
}

#[test]
fn a_run_without_end_is_reported_alone_and_beside_other_differences() {
    let found = search_for_inputs(include_str!("fixtures/endless.txt"));
    let inputs = found.findings.iter().filter(|it| it.kind == Kind::DifferingInput);
    let inputs = Vec::from_iter(inputs.map(|it| it.code.join(" ")));
    for call in ["layers(true)", "straps(true, ", "straps(false, true)"] {
        assert!(inputs.iter().any(|it| it.contains(call)), "no {call} in {inputs:#?}");
    }
}

#[test]
fn a_number_that_is_parsed_from_a_text_becomes_the_one_that_it_is_compared_with() {
    let found = search_for_inputs(include_str!("fixtures/numerals.txt"));
    let input = found.findings.iter().find(|it| it.kind == Kind::DifferingInput).unwrap();
    assert!(input.code[0].contains("714187/762398"), "{:?}", input.code);
}

#[test]
fn a_test_whose_assertion_was_only_exchanged_does_not_excuse_a_deleted_one() {
    let (fixture, jdk) = (include_str!("fixtures/exchanged.txt"), mendel_testkit::default_jdk());
    check_with(fixture, JUNIT_4, &jdk, Options { only_test_edits: true, ..Options::default() });
}
