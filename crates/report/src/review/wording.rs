//! The words that all formats of a review share.

use mendel_review::result::{Edit, Kind, Method, Point, PointDiff, VerdictChange, View};

use super::report::Report;
use crate::wording::count;

pub(super) fn edit_name(edit: Edit) -> &'static str {
    match edit {
        Edit::None => "none",
        Edit::Modified => "modified",
        Edit::Added => "added",
        Edit::Removed => "removed",
    }
}

pub(super) fn kind_meaning(kind: Kind) -> &'static str {
    match kind {
        Kind::WeakenedTest => "An edited test checks less than it did.",
        Kind::DifferingInput => "A generated input tells the new code from the old.",
        Kind::NewException => "A method throws where it did not before.",
        Kind::EqualsHashCode => "Equal objects have different hash codes.",
        Kind::UntestedChange => "No test runs some changed code.",
        Kind::ConstantResult => "The tests only ever see one result.",
        Kind::NullUntested => "No test passes null.",
    }
}

/// What comes before a finding's code.
pub(super) fn code_lead(kind: Kind) -> &'static str {
    if kind == Kind::DifferingInput {
        "The input:"
    } else {
        "Tests to add, which record what the new code does:"
    }
}

pub(super) struct ViewWords {
    pub title: &'static str,
    /// The runs that stand for "before" and for "after".
    pub sides: [&'static str; 2],
}

pub(super) fn view_words(view: View) -> ViewWords {
    let (title, sides) = match view {
        View::Commit => ("Whole change", ["old tests on old code", "new tests on new code"]),
        View::Source => ("Code only", ["all tests on old code", "all tests on new code"]),
        View::TestsOnOld => {
            ("Tests only, on old code", ["old tests on old code", "new tests on old code"])
        }
        View::TestsOnNew => {
            ("Tests only, on new code", ["old tests on new code", "new tests on new code"])
        }
    };
    ViewWords { title, sides }
}

pub(super) fn point_title(point: Point) -> String {
    match point {
        Point::Entry => "On entry".into(),
        Point::Exits => "On return".into(),
        Point::Exit { new_line: Some(line), .. } => format!("At the return in line {line}"),
        Point::Exit { old_line: Some(line), .. } => format!("At the return in old line {line}"),
        Point::Exit { .. } => "At one return".into(),
        Point::Throw => "On throwing".into(),
    }
}

/// How much evidence stands behind a point's invariants.
pub(super) fn evidence(diff: &PointDiff) -> String {
    let calls = |number: u64| count(usize::try_from(number).unwrap_or(usize::MAX), "call");
    match diff.calls {
        [0, now] => format!("not reached before, {} now", calls(now)),
        [before, 0] => format!("{} before, not reached now", calls(before)),
        [before, now] if before == now => calls(now),
        [before, now] => format!("{} before, {now} now", calls(before)),
    }
}

/// Where both sides came, a witness breaks an invariant; elsewhere it only shows that one side did.
pub(super) fn has_counterexamples(diff: &PointDiff) -> bool {
    !diff.calls.contains(&0)
}

pub(super) fn verdict_words(verdict: &VerdictChange) -> &'static str {
    match (verdict.is_old_version, verdict.passes_now) {
        (false, true) => "passes on the new code and fails on the old",
        (false, false) => "fails on the new code and passes on the old",
        (true, true) => "in its old version passes on the new code and fails on the old",
        (true, false) => "in its old version fails on the new code and passes on the old",
    }
}

pub(super) fn range(report: &Report) -> String {
    format!("{} to {}", report.base, report.head.unwrap_or("the working tree"))
}

/// `2 methods and 1 test method`, if any have this edit.
fn methods_with(report: &Report, edit: Edit) -> Option<String> {
    let changed = report.methods(Method::source_changed);
    let parts = [(false, "method"), (true, "test method")].map(|(is_test, noun)| {
        let number = changed.iter().filter(|it| it.edit == edit && it.is_test == is_test).count();
        (number > 0).then(|| count(number, noun))
    });
    Some(Vec::from_iter(parts.into_iter().flatten()).join(" and ")).filter(|it| !it.is_empty())
}

/// The whole review in a few short sentences.
pub(super) fn tally(report: &Report) -> String {
    let review = report.review;
    let kinds = [("Edited", Edit::Modified), ("Added", Edit::Added), ("Removed", Edit::Removed)];
    let edits = kinds.map(|(lead, edit)| Some(format!("{lead}: {}", methods_with(report, edit)?)));
    let edits = match Vec::from_iter(edits.into_iter().flatten()) {
        sentences if sentences.is_empty() => "No method was edited".into(),
        sentences => sentences.join(". "),
    };
    let behaviour = match (review.tests_run, report.methods(Method::behaviour_changed).len()) {
        (0, 0) => "No test ran".into(),
        (ran, 0) => format!("{} saw no change of behaviour", count(ran, "test")),
        (ran, changed) => {
            format!("{} saw {} behave differently", count(ran, "test"), count(changed, "method"))
        }
    };
    let findings = match review.findings.len() {
        0 => "No findings".into(),
        found => count(found, "finding"),
    };
    match review.suppressed {
        0 => format!("{edits}. {behaviour}. {findings}."),
        suppressed => format!("{edits}. {behaviour}. {findings}, besides {suppressed} suppressed."),
    }
}
