//! The text, the JSON and the SARIF of a review.

use anstream::adapter::strip_str;
use insta::assert_snapshot;
use mendel_report::{Detail, review};
use mendel_review::result::Review;

use super::fixture::{AWKWARD, huge, made_of, ordinary, report};

fn text(review: &Review, detail: Detail) -> String {
    strip_str(&review::text(&report(review), detail)).to_string()
}

#[test]
fn text_goes_from_findings_to_behaviour_to_invariants() {
    assert_snapshot!(text(&ordinary(), Detail::Brief));
}

#[test]
fn full_text_has_every_view_and_tells_equal_ones_once() {
    let shown = text(&ordinary(), Detail::Full);
    assert!(shown.contains("whole change"), "{shown}");
    assert!(shown.contains("tests only, on new code; tests only, on old code"), "{shown}");
}

#[test]
fn a_witness_is_no_counterexample_where_only_one_side_came() {
    let shown = text(&made_of("x"), Detail::Brief);
    assert!(shown.contains("reached in x") && !shown.contains("counterexample"), "{shown}");
}

#[test]
fn an_exception_of_the_old_code_is_told_in_the_past() {
    let shown = text(&made_of("throws Empty()"), Detail::Brief);
    assert!(shown.contains(": threw Empty(), now throws Empty()!"), "{shown}");
}

#[test]
fn a_review_without_news_takes_two_lines() {
    assert_eq!(
        text(&Review { tests_run: 3, ..Review::default() }, Detail::Brief),
        "Reviewed main to the working tree.\n\
         No method was edited. 3 tests saw no change of behaviour. No findings.\n"
    );
}

#[test]
fn only_brief_text_is_cut() {
    let review = huge(200);
    let (brief, full) = (text(&review, Detail::Brief), text(&review, Detail::Full));
    assert!(brief.lines().count() < 150 && brief.contains("192 more findings"), "{brief}");
    assert!(full.contains("discount199") && !full.contains('…'));
}

#[test]
fn no_value_can_steer_the_terminal() {
    let shown = review::text(&report(&made_of(AWKWARD)), Detail::Full);
    assert!(shown.contains(r"\u{1b}[2J\u{202e}\n# z"), "{shown}");
    assert!(!shown.contains("\u{1b}[2J") && !shown.contains('\u{202e}') && !shown.contains("\n#"));
}

#[test]
fn json_has_every_field_of_the_schema() {
    assert_snapshot!(review::json(&report(&ordinary())));
}

#[test]
fn json_keeps_values_as_they_are() {
    let json: serde_json::Value =
        serde_json::from_str(&review::json(&report(&made_of(AWKWARD)))).unwrap();
    assert_eq!(json["methods"][0]["differences"][0]["outcomes"][0]["was"], AWKWARD);
    assert_eq!(json["findings"][0]["module"], AWKWARD);
}

#[test]
fn sarif_places_a_finding_from_the_top_of_the_repository() {
    let log: serde_json::Value =
        serde_json::from_str(&review::sarif(&report(&ordinary()))).unwrap();
    assert_snapshot!(format!("{:#}", log["runs"][0]["results"]));
}

#[test]
fn sarif_makes_no_link_or_placeholder_of_a_value() {
    let log: serde_json::Value =
        serde_json::from_str(&review::sarif(&report(&made_of("[é](c) {0}")))).unwrap();
    let result = &log["runs"][0]["results"][0];
    assert!(result["message"]["text"].as_str().unwrap().starts_with(r"\[é\](c) {{0}}: "));
    let file = &result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
    assert_eq!(file, "shop/src/%5B%C3%A9%5D%28c%29%20%7B0%7D.java");
}
