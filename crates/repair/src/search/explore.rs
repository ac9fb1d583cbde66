//! The search for one test's repair: propose an edit for its first failure, compile and run it,
//! and go on with the next failure until the test passes.

use std::time::Instant;

use mendel_java::patch::Patch;
use mendel_jvm::TestResult;

use super::direct::is_direct;
use super::harvest::{End, Harvest, Step};
use crate::blame::Blame;
use crate::error::Result;
use crate::expectation::doubting_hollow_edits;
use crate::lab::{Subject, Version, failure_of};
use crate::proposal::Proposal;
use crate::result::Outcome;
use crate::scene::Halt;
use crate::sharing::Harmless;
use crate::survey::Survey;
use crate::symbolic::Solved;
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
    pub harmless: &'a Harmless,
    pub deadline: Instant,
}

/// A version in which the test fails, and the steps that led to it.
#[derive(Clone, Copy)]
struct Failing<'f> {
    version: &'f Version<'f>,
    results: &'f [TestResult],
    steps: &'f [Step],
    diagnosis: &'f Diagnosis,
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
        let mut suggested = match self.propose(version, failure)? {
            Ok(suggested) => suggested,
            Err(finding) => {
                let diagnosis = finding.diagnosis.clone().unwrap_or(diagnosis);
                return Ok(harvest.block(finding.about(diagnosis)));
            }
        };
        let failing = Failing { version, results, steps, diagnosis: &diagnosis };
        let doubting = |all: Vec<Proposal>| {
            Vec::from_iter(all.into_iter().map(|it| doubting_hollow_edits(version, it)))
        };
        suggested.proposals = doubting(suggested.proposals);
        let direct = suggested.proposals.extract_if(.., |proposal| is_direct(version, proposal));
        let direct = direct.collect();
        let mut end = self.try_each(&failing, direct, End::Rejected, harvest)?;
        let mut solved = match end == End::Rejected && suggested.is_about_a_value {
            true => self.solve(version, failure)?,
            false => Solved::default(),
        };
        solved.proposals = doubting(solved.proposals);
        harvest.cut_short |= solved.cut_short;
        let (remark, is_named_by_user) = (solved.remark, solved.is_named_by_user);
        let proposals = solved.joined_with(suggested.proposals);
        let is_in_vain = proposals.is_empty();
        if end != End::Blocked {
            end = self.try_each(&failing, proposals, end, harvest)?;
        }
        let reason = match suggested.why_none.as_str() {
            _ if is_named_by_user => {
                "the literal that --literal names is an input, a tolerance or a message, or no value of it makes the assertion hold"
            }
            "" => "no edit of the expectation makes the assertion hold",
            why => why,
        };
        let reason = Vec::from_iter([reason].into_iter().chain(remark)).join("; ");
        let finding = Finding::new(Outcome::Unrepaired, reason).about(diagnosis);
        if is_in_vain && !suggested.why_none.is_empty() {
            return Ok(harvest.block(finding));
        }
        harvest.note(steps.len(), finding);
        Ok(end)
    }

    /// Goes on from `end`, which is what earlier proposals for this failure came to.
    fn try_each(
        &self,
        failing: &Failing,
        proposals: Vec<Proposal>,
        mut end: End,
        harvest: &mut Harvest,
    ) -> Result<End, Halt> {
        let Failing { version, results, steps, diagnosis } = *failing;
        for proposal in proposals {
            let has_found = end == End::Found;
            if has_found
                && (proposal.is_fallback
                    || !steps.is_empty()
                    || harvest.repairs.len() >= MOST_CANDIDATES)
            {
                continue;
            }
            if Instant::now() >= self.deadline
                || self.root.lab.job.cancel.is_requested()
                || steps.len() >= MOST_STEPS
            {
                harvest.cut_short = true;
                return Ok(harvest.block(Finding::new(
                    Outcome::Inconclusive,
                    "the search ran out of time or steps; --budget allows more time",
                )));
            }
            tracing::debug!(test = self.subject.id.method, proposal.summary, "trying");
            let proposal = self.doubting_changed_builders(proposal, results);
            let step = Step { proposal, diagnosis: diagnosis.clone() };
            match self.attempt(version, results, steps, step, harvest)? {
                End::Found => end = End::Found,
                End::Blocked if !has_found => return Ok(End::Blocked),
                End::Blocked | End::Rejected => {}
            }
        }
        Ok(end)
    }
}
