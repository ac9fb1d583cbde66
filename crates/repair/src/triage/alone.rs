//! Reruns a failing test by itself, to see whether the failure is its own and whether it is steady.

use mendel_java::recording::Frame;
use mendel_jvm::{TestResult, Verdict};

use super::finding::Finding;
use crate::error::Result;
use crate::lab::{RUNS_FOR_RANDOM_CODE, Subject, Version, failure_of};
use crate::result::Outcome;
use crate::scene::first_part;

pub enum Alone {
    /// It fails every time, as in these results with probes.
    Fails(Vec<TestResult>),
    Passes,
    Settled(Finding),
}

/// `in_suite` is the failure in the full run. If it takes a new JVM to see that again, `subject`
/// is told so.
pub fn rerun_alone(
    version: &Version,
    subject: &mut Subject,
    in_suite: &TestResult,
) -> Result<Alone> {
    let mut results = version.run_logged(subject)?;
    let is_same = |results: &[TestResult]| {
        failure_of(results)
            .is_some_and(|alone| signature(version, alone) == signature(version, in_suite))
    };
    let is_random = results.iter().any(|result| result.recording.read_random);
    let fails = failure_of(&results).is_some();
    if matches!(failure_of(&results).map(|result| &result.verdict), None | Some(Verdict::Failed(_)))
    {
        for _ in 1..if is_random { RUNS_FOR_RANDOM_CODE } else { 2 } {
            if failure_of(&version.run_logged(subject)?).is_some() != fails {
                return Ok(Alone::Settled(Finding::new(
                    Outcome::Flaky,
                    "it passes in some runs and fails in others",
                )));
            }
        }
    }
    if !is_same(&results) {
        let isolated = Subject { needs_new_jvm: true, ..subject.clone() };
        let plain = version.run(&isolated)?;
        if failure_of(&plain).is_none() {
            return Ok(Alone::Passes);
        }
        results = version.run_logged(&isolated)?;
        *subject = isolated;
        if failure_of(&results).map(|r| signature(version, r))
            != failure_of(&plain).map(|r| signature(version, r))
        {
            let reason =
                "it fails in one way when run plainly and in another, or not at all, when watched";
            return Ok(Alone::Settled(Finding::new(Outcome::Inconclusive, reason)));
        }
    }
    Ok(Alone::Fails(results))
}

/// What two runs share when they fail in the same way: the kind, and the lines of the tests.
fn signature<'r>(version: &Version, result: &'r TestResult) -> (String, Option<&'r Frame>) {
    match &result.verdict {
        Verdict::Failed(thrown) => {
            let thrown = first_part(thrown);
            // A stack overflow strikes anywhere.
            let own = thrown.stack.iter().find(|frame| {
                version.is_test_class(&frame.class) && !thrown.is_a("java.lang.StackOverflowError")
            });
            (thrown.class_name().into(), own)
        }
        other => (format!("{:?}", std::mem::discriminant(other)), None),
    }
}
