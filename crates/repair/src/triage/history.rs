//! What a broken test did on the old code: in its present text, and in the text of the base.

use std::cell::OnceCell;
use std::time::Duration;

use mendel_jvm::{Selector, TestResult, Verdict};

use super::finding::Finding;
use super::user_edits::UserEdits;
use crate::error::Result;
use crate::lab::{Lab, Subject, Version, failure_of};
use crate::result::Outcome;
use crate::scene::first_part;

/// A test may take this many times the usual limit on the old code, to show that it is just slow.
const PATIENCE: u32 = 4;

pub struct History<'a> {
    /// The present tests on the old main code.
    present: Option<&'a Lab<'a>>,
    /// The base's tests on the old main code; `None` if no test has changed since.
    base: Option<&'a Lab<'a>>,
    versions: [OnceCell<Version<'a>>; 2],
    pub user_edits: UserEdits<'a>,
}

pub enum Standing {
    /// The test as it is now passes on the old code, in this time.
    PassesOnOld(Duration),
    /// The user has edited it, and its earlier text passed. It may be repaired only where it is
    /// still as it was. Holds how the present text fails on the old code, if it runs there.
    Edited(Option<String>),
    Settled(Finding),
}

enum Run {
    Passed(Duration),
    Failed(Box<TestResult>),
    /// The test is not there, does not compile or is skipped.
    Absent,
}

impl<'a> History<'a> {
    pub fn new(
        present: Option<&'a Lab<'a>>,
        base: Option<&'a Lab<'a>>,
        user_edits: UserEdits<'a>,
    ) -> Self {
        Self { present, base, versions: Default::default(), user_edits }
    }

    /// The present tests, compiled against the old main code; `None` for a new module.
    pub fn present(&self) -> Result<Option<&Version<'a>>> {
        self.version(0, self.present)
    }

    fn version(&self, index: usize, lab: Option<&'a Lab<'a>>) -> Result<Option<&Version<'a>>> {
        let Some(lab) = lab else { return Ok(None) };
        if let Some(known) = self.versions[index].get() {
            return Ok(Some(known));
        }
        let version = Version::compile(lab, Default::default())?;
        Ok(Some(self.versions[index].get_or_init(|| version)))
    }

    /// `now` is how the test fails on the new code, if it runs there.
    pub fn standing(&self, subject: &Subject, now: Option<&TestResult>) -> Result<Standing> {
        let settled = |outcome, reason: &str| Ok(Standing::Settled(Finding::new(outcome, reason)));
        let present = run(self.present()?, subject, now)?;
        if let Run::Passed(time) = present {
            return Ok(Standing::PassesOnOld(time));
        }
        let present_failure =
            if let Run::Failed(result) = &present { Some(headline(result)) } else { None };
        let (version, earlier) = match self.version(1, self.base)? {
            Some(base) => (Some(base), run(Some(base), subject, now)?),
            None => (self.present()?, present),
        };
        match (earlier, version) {
            (Run::Passed(_), _) => Ok(Standing::Edited(present_failure)),
            (Run::Failed(result), _) if matches!(result.verdict, Verdict::Hung(_)) => settled(
                Outcome::Inconclusive,
                "it does not end in time on the old code either; --test-timeout allows more",
            ),
            (Run::Failed(result), Some(version))
                if now.is_none_or(|now| headline(now) != headline(&result))
                    && passes_with_its_class(version, subject)? =>
            {
                settled(
                    Outcome::OrderDependent,
                    "on the old code it passes only after other tests of its class",
                )
            }
            (Run::Failed(_), _) => settled(Outcome::AlreadyFailing, "it fails at the base as well"),
            (Run::Absent, Some(version))
                if version
                    .stubs
                    .iter()
                    .any(|stub| stub.tests.contains(&subject.id) || stub.member == subject.id) =>
            {
                settled(Outcome::AlreadyFailing, "it does not compile at the base either")
            }
            (Run::Absent, _) => settled(
                Outcome::NewTest,
                "it did not run at the base and does not pass on the old code, so it says what the code should do",
            ),
        }
    }
}

/// The start of a failure's report, which shows whether two failures are the same.
pub fn headline(result: &TestResult) -> String {
    match &result.verdict {
        Verdict::Failed(thrown) => first_part(thrown)
            .causes()
            .map(|cause| format!("{}: {:?}", cause.class_name(), cause.message))
            .collect(),
        other => format!("{:?}", std::mem::discriminant(other)),
    }
}

fn run(version: Option<&Version>, subject: &Subject, now: Option<&TestResult>) -> Result<Run> {
    let Some(version) = version.filter(|version| version.is_test_class(&subject.root)) else {
        return Ok(Run::Absent);
    };
    let mut subject = Subject { time_limit: subject.time_limit * PATIENCE, ..subject.clone() };
    let mut results = version.run(&subject)?;
    // A failure that the new side does not share may be the warm JVM's doing.
    let is_doubtful = |failure: &TestResult| {
        matches!(failure.verdict, Verdict::Failed(_))
            && failure.recording.stubs.is_empty()
            && now.is_none_or(|now| headline(now) != headline(failure))
    };
    if failure_of(&results).is_some_and(is_doubtful)
        && !std::mem::replace(&mut subject.needs_new_jvm, true)
    {
        results = version.run(&subject)?;
    }
    Ok(match failure_of(&results) {
        Some(failure) if failure.recording.stubs.is_empty() => {
            Run::Failed(Box::new(failure.clone()))
        }
        None if results.iter().any(|result| result.verdict == Verdict::Passed) => {
            Run::Passed(results.iter().map(|result| result.duration).sum())
        }
        _ => Run::Absent,
    })
}

fn passes_with_its_class(version: &Version, subject: &Subject) -> Result<bool> {
    let mut results = version.run_all(
        &[Selector { root: subject.root.clone(), only: None }],
        false,
        subject.time_limit,
    )?;
    results.retain(|result| result.id == subject.id);
    Ok(!results.is_empty() && failure_of(&results).is_none())
}
