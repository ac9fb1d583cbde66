//! The search for one test's repair: propose an edit for its first failure, compile and run it,
//! and go on with the next failure until the test passes.

use std::time::Instant;

use mendel_java::patch::Patch;
use mendel_jvm::TestResult;

use super::harvest::{End, Harvest, Step};
use crate::blame::Blame;
use crate::error::Result;
use crate::lab::{Subject, Version, failure_of};
use crate::result::Outcome;
use crate::scene::Halt;
use crate::survey::Survey;
use crate::triage::{Diagnosis, Finding, Standing, UserEdits};

const MOST_CANDIDATES: usize = 3;
/// Each step keeps a version of the tests, and a few frames of our own stack.
const MOST_STEPS: usize = 200;

pub struct Search<'a> {
    pub root: &'a Version<'a>,
    pub subject: &'a Subject,
    pub survey: &'a Survey,
    pub blame: &'a Blame<'a>,
    pub standing: &'a Standing,
    pub user_edits: &'a UserEdits<'a>,
    /// The repairs of other tests so far, which this one must not contradict.
    pub accepted: &'a Patch,
    pub deadline: Instant,
}

impl Search<'_> {
    /// `results` are those of the test in the root version, logged.
    pub fn run(&self, results: &[TestResult]) -> Result<Harvest> {
        let mut harvest = Harvest::default();
        harvest.tried.insert(Vec::new());
        match self.explore(self.root, results, &[], &mut harvest) {
            Ok(_) => {}
            Err(Halt::Error(error)) => return Err(error),
            Err(Halt::Varies(reason)) => {
                harvest.repairs.clear();
                harvest.block(Finding::new(Outcome::Flaky, reason));
            }
        }
        harvest.repairs.sort_by(|a, b| b.intent().total_cmp(&a.intent()));
        Ok(harvest)
    }

    pub(super) fn explore(
        &self,
        version: &Version,
        results: &[TestResult],
        steps: &[Step],
        harvest: &mut Harvest,
    ) -> Result<End, Halt> {
        let Some(failure) = failure_of(results) else {
            return self.accept(version, results, steps, harvest);
        };
        let diagnosis = Diagnosis::of_run(version, self.blame, failure);
        let proposals = match self.propose(version, failure)? {
            Ok(proposals) => proposals,
            Err(finding) => {
                let diagnosis = finding.diagnosis.clone().unwrap_or(diagnosis);
                return Ok(harvest.block(finding.about(diagnosis)));
            }
        };
        let mut has_found = false;
        for proposal in proposals {
            if has_found
                && (proposal.is_fallback
                    || !steps.is_empty()
                    || harvest.repairs.len() >= MOST_CANDIDATES)
            {
                continue;
            }
            if Instant::now() >= self.deadline || steps.len() >= MOST_STEPS {
                harvest.cut_short = true;
                return Ok(harvest.block(Finding::new(
                    Outcome::Inconclusive,
                    "the search ran out of time or steps; --budget allows more time",
                )));
            }
            tracing::debug!(test = self.subject.id.method, proposal.summary, "trying");
            let step = Step { proposal, diagnosis: diagnosis.clone() };
            match self.attempt(version, results, steps, step, harvest)? {
                End::Found => has_found = true,
                End::Blocked if !has_found => return Ok(End::Blocked),
                End::Blocked | End::Rejected => {}
            }
        }
        let finding = Finding::new(
            Outcome::Unrepaired,
            "no edit of the expectation makes the assertion hold",
        );
        harvest.note(steps.len(), finding.about(diagnosis));
        Ok(if has_found { End::Found } else { End::Rejected })
    }
}
