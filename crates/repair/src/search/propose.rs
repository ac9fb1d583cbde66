//! Decides whether one failure may be repaired, and asks the strategies for edits if so.

use super::explore::Search;
use super::slips::slip;
use crate::error::Result;
use crate::lab::{Version, failure_of};
use crate::proposal::Proposal;
use crate::result::Outcome;
use crate::scene::{Halt, Scene};
use crate::symbolic::{self, Solved};
use crate::triage::{Diagnosis, Finding, Standing, headline};
use crate::{exception, expectation};
use mendel_jvm::{TestResult, Verdict};

/// What the recorded values suggest for one failure.
pub(super) struct Suggested {
    pub proposals: Vec<Proposal>,
    /// Whether it is an expected value that is at fault, rather than an exception.
    pub is_about_a_value: bool,
    /// What to say if no strategy has a proposal.
    pub why_none: String,
}

impl Search<'_> {
    /// The edits to try for a failure, or else why it must not or cannot be repaired.
    pub(super) fn propose(
        &self,
        version: &Version,
        failure: &TestResult,
    ) -> Result<Result<Suggested, Finding>, Halt> {
        let stop = |outcome, reason: &str| Ok(Err(Finding::new(outcome, reason)));
        let thrown = match &failure.verdict {
            _ if !failure.recording.stubs.is_empty() => {
                return stop(Outcome::Unrepaired, "it goes on into code that does not compile");
            }
            Verdict::Failed(thrown) => thrown,
            Verdict::Hung(_) => return stop(Outcome::Regression, "the change introduced a hang"),
            _ => {
                return stop(
                    Outcome::Inconclusive,
                    "it takes its JVM down, so there is no result to go by",
                );
            }
        };
        let scene = Scene::new(version, self.subject, failure, thrown);
        if self.is_users_own(&scene, failure) {
            return stop(
                Outcome::NewTest,
                "what fails was edited since the base, so it says what the code should do",
            );
        }
        let expected = exception::Expected::find(&scene);
        let raised = expected.map_or(scene.raised(), |expected| expected.raised(&scene));
        if let Some((slip, name)) = slip(&scene, raised) {
            let diagnosis =
                Diagnosis::at(version, self.blame, failure, slip.headline(), &slip.stack);
            return Ok(Err(Finding::new(
                Outcome::Regression,
                format!("the change introduced {name}"),
            )
            .about(diagnosis)));
        }
        let (proposals, is_about_a_value) = match exception::proposals(&scene)? {
            Some(proposals) => (proposals, false),
            None => (expectation::proposals(&scene)?, true),
        };
        let why_none = match proposals.is_empty() {
            true => expectation::why_none(&scene, raised),
            false => String::new(),
        };
        Ok(Ok(Suggested { proposals, is_about_a_value, why_none }))
    }

    /// Other arguments for a changed factory would only undo the change, for this one test.
    pub(super) fn doubting_changed_builders(
        &self,
        proposal: Proposal,
        results: &[TestResult],
    ) -> Proposal {
        let failure = failure_of(results).filter(|_| !proposal.rebuilds.is_empty());
        let changed = failure
            .map(|failure| self.blame.changed_methods(&failure.recording))
            .unwrap_or_default();
        match !changed.is_empty() && changed.iter().all(|name| proposal.rebuilds.contains(name)) {
            true => proposal
                .needing_choice("all that has changed is the code that builds the expected value"),
            false => proposal,
        }
    }

    /// The edits that the symbolic engine finds for a failed comparison.
    pub(super) fn solve(&self, version: &Version, failure: &TestResult) -> Result<Solved> {
        let Verdict::Failed(thrown) = &failure.verdict else { return Ok(Solved::default()) };
        let scene = Scene::new(version, self.subject, failure, thrown);
        symbolic::solve(&scene, self.blame, self.deadline)
    }

    /// Whether the failure is one that the user's own edit of the test asks for.
    fn is_users_own<'s>(&self, scene: &'s Scene<'s>, failure: &TestResult) -> bool {
        let Standing::Edited(on_old) = self.standing else { return false };
        let mut places: Vec<_> =
            scene.frames.iter().filter_map(|frame| frame.statement()).collect();
        if let Some(expected) = exception::Expected::find(scene) {
            places.extend(expected.class.into_iter().chain(expected.code));
        }
        places.extend(expectation::definitions_behind(scene));
        let is_edited = |node: &mendel_java::syntax::Node| {
            self.user_edits
                .touch(&node.unit.path, &scene.version.original_span(&node.unit.path, &node.span()))
        };
        // If it fails just so on the old code, the change to main code is not the reason.
        places.is_empty()
            || places.iter().any(is_edited)
            || on_old.as_ref() == Some(&headline(failure))
    }
}
