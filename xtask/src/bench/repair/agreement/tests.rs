//! The rules of agreement, on tests described by hand.
//! A step that starts with `?` is an assertion; its words are calls, as `method:argument`.

use super::*;

fn members(text: &str, assertions: &[usize]) -> Members {
    let member = Member { text: text.into(), assertions: assertions.into(), ..Member::default() };
    Members::from([("T#t".to_owned(), member)])
}

fn call(word: &str) -> Call {
    let (method, argument) = word.split_once(':').unwrap_or((word, ""));
    Call { method: method.into(), arguments: vec![argument.into()] }
}

fn version(text: &str, assertions: &[usize], steps: &[&str]) -> Version {
    let step = |step: &&str| Step {
        calls: step.trim_start_matches('?').split(' ').map(call).collect(),
        is_assertion: step.starts_with('?'),
    };
    let calls = Calls { steps: steps.iter().map(step).collect(), ..Calls::default() };
    Version { members: members(text, assertions), run: Ok(calls) }
}

/// Judges a repair of a test that had one assertion with a literal expectation.
fn verdict(ours: &Version, theirs: &Version) -> Agreement {
    judge(&members("old", &[0]), ours, theirs, true)
}

#[test]
fn equal_tokens_agree_whatever_the_layout_and_comments() {
    let theirs = version("f( 2 ); // new", &[], &["other"]);
    assert_eq!(verdict(&version("f(2);", &[], &["f"]), &theirs), Agreement::Tokens);
}

#[test]
fn equal_tokens_do_not_count_with_another_import_helper_or_golden_file() {
    let theirs = version("same", &[0], &["f:1"]);
    let ours = || version("same", &[0], &["f:2"]);
    assert!(!judge(&members("old", &[0]), &ours(), &theirs, false).holds());

    let mut other_import = ours();
    other_import.members.values_mut().for_each(|member| member.main_classes.push("b.C".into()));
    assert!(!verdict(&other_import, &theirs).holds());

    let mut other_helper = ours();
    other_helper.members.insert("T#helper".into(), Member::default());
    assert!(!verdict(&other_helper, &theirs).holds());
}

#[test]
fn a_repair_that_does_not_pass_never_agrees() {
    let ours = Version { members: members("same", &[0]), run: Err("hangs".into()) };
    assert!(!verdict(&ours, &version("same", &[0], &[])).holds());
}

#[test]
fn other_tokens_agree_only_with_equal_calls_and_arguments() {
    let ours = version("ours", &[0], &["new", "?f:1"]);
    let with = |steps| verdict(&ours, &version("theirs", &[0], steps));
    assert_eq!(with(&["?new f:1"]), Agreement::Calls);
    assert!(!with(&["new", "?f:2"]).holds());
    assert!(!with(&["new", "?g:1"]).holds());
    assert!(!with(&["?f:1"]).holds());
}

#[test]
fn equal_calls_do_not_excuse_a_lost_assertion_or_computation() {
    let with = |assertions| {
        let (ours, theirs) = (version("ours", assertions, &["f"]), version("theirs", &[], &["f"]));
        judge(&members("old", &[0, 2]), &ours, &theirs, true).to_string()
    };
    assert_eq!(with(&[0, 0, 2]), "same calls");
    assert_eq!(with(&[2]), "drops an assertion of T#t");
    assert_eq!(with(&[2, 1]), "replaces a computed expectation of T#t");
}

#[test]
fn fewer_calls_agree_only_where_the_maintainers_added_checks() {
    let ours = version("ours", &[0], &["new", "?f"]);
    let with = |assertions, steps| verdict(&ours, &version("theirs", assertions, steps));
    assert_eq!(with(&[0, 0], &["new", "?g", "?f"]), Agreement::FewerCalls);
    assert_eq!(with(&[0, 0], &["new", "?f", "change", "?f"]), Agreement::FewerCalls);
    assert!(!with(&[0], &["new", "?f", "close"]).holds());
    assert!(!with(&[0, 0], &["new", "configure", "?f", "?g"]).holds());
    assert!(!with(&[0, 0], &["new", "?f normalize", "?g"]).holds());
}

#[test]
fn objects_that_were_built_differently_are_not_equal_arguments() {
    let reading = |text: &str| {
        let mut version = version(text, &[0], &["parse:reader"]);
        version.run.as_mut().unwrap().preparations.push(call(&format!("Reader:{text}")));
        version
    };
    assert!(!verdict(&reading("a"), &reading("b")).holds());
}

#[test]
fn calls_that_cannot_be_compared_do_not_agree() {
    let ours = version("ours", &[0], &["f"]);
    let mut theirs = version("theirs", &[0], &["f"]);
    theirs.run.as_mut().unwrap().is_cut = true;
    assert!(!verdict(&ours, &theirs).holds());
    theirs.run = Err("is skipped".into());
    assert!(!verdict(&ours, &theirs).holds());
}
