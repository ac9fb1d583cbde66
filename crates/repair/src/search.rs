//! The search for one test's repair: propose an edit for its first failure, compile and run it,
//! and go on with the next failure until the test passes.

use std::collections::HashSet;
use std::time::Instant;

use mendel_java::edit::overlap;
use mendel_java::lexer;
use mendel_java::patch::Patch;
use mendel_java::recording::{Event, Watch};
use mendel_jvm::{TestResult, Verdict};

use crate::blame::Blame;
use crate::error::Result;
use crate::lab::{CLOCK_SHIFT_MILLIS, RUNS_FOR_RANDOM_CODE, Subject, Version, failure_of};
use crate::proposal::Proposal;
use crate::result::{Outcome, Place};
use crate::scene::{Halt, Scene};
use crate::survey::Survey;
use crate::triage::{Diagnosis, Finding, Standing, UserEdits, accident, headline};
use crate::{exception, expectation, sharing};

const MOST_CANDIDATES: usize = 3;
/// Each step keeps a version of the tests, and a few frames of our own stack.
const MOST_STEPS: usize = 200;

/// A patch with which the test passes.
#[derive(Clone)]
pub struct Repair {
    /// Of the user's text, without the adapted calls that it builds on.
    pub patch: Patch,
    pub steps: Vec<Step>,
}

/// One failure, and the edit that got past it.
#[derive(Clone)]
pub struct Step {
    pub proposal: Proposal,
    pub diagnosis: Diagnosis,
}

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

/// What a search has come to so far.
#[derive(Default)]
pub struct Harvest {
    pub repairs: Vec<Repair>,
    /// The deepest reason why some path led to no repair.
    pub obstacle: Option<(usize, Finding)>,
    pub cut_short: bool,
    tried: HashSet<Vec<Vec<u8>>>,
}

#[derive(PartialEq)]
enum End {
    Found,
    /// Another edit for an earlier failure may still do.
    Rejected,
    /// A later failure stands in the way, however the earlier ones are mended.
    Blocked,
}

impl Harvest {
    fn note(&mut self, depth: usize, finding: Finding) {
        if self.obstacle.as_ref().is_none_or(|(known, _)| *known < depth) {
            self.obstacle = Some((depth, finding));
        }
    }

    fn block(&mut self, finding: Finding) -> End {
        self.obstacle = Some((usize::MAX, finding));
        End::Blocked
    }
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

    fn explore(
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

    /// The edits to try for a failure, or else why it must not or cannot be repaired.
    fn propose(
        &self,
        version: &Version,
        failure: &TestResult,
    ) -> Result<Result<Vec<Proposal>, Finding>, Halt> {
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
        if let Some((slip, name)) =
            raised.into_iter().chain([scene.thrown]).find_map(|raised| accident(version, raised))
        {
            let diagnosis =
                Diagnosis::at(version, self.blame, failure, slip.headline(), &slip.stack);
            return Ok(Err(Finding::new(
                Outcome::Regression,
                format!("the change introduced {name}"),
            )
            .about(diagnosis)));
        }
        let proposals = match exception::proposals(&scene)? {
            Some(proposals) => proposals,
            None => expectation::proposals(&scene)?,
        };
        if proposals.is_empty() {
            return stop(Outcome::Unrepaired, &expectation::why_none(&scene, raised));
        }
        Ok(Ok(proposals))
    }

    /// Whether the failure is one that the user's own edit of the test asks for.
    fn is_users_own(&self, scene: &Scene, failure: &TestResult) -> bool {
        let Standing::Edited(on_old) = self.standing else { return false };
        let mut places: Vec<_> =
            scene.frames.iter().filter_map(|frame| frame.statement()).collect();
        if let Some(expected) = exception::Expected::find(scene) {
            places.extend(expected.class.into_iter().chain(expected.code));
        }
        let is_edited = |node: &mendel_java::syntax::Node| {
            self.user_edits
                .touch(&node.unit.path, &scene.version.original_span(&node.unit.path, &node.span()))
        };
        // If it fails just so on the old code, the change to main code is not the reason.
        places.is_empty()
            || places.iter().any(is_edited)
            || on_old.as_ref() == Some(&headline(failure))
    }

    fn attempt(
        &self,
        version: &Version,
        before: &[TestResult],
        steps: &[Step],
        step: Step,
        harvest: &mut Harvest,
    ) -> Result<End, Halt> {
        let lab = version.lab;
        let mut reject = |why: &str| {
            tracing::debug!(why, "rejected");
            harvest.note(
                steps.len(),
                Finding::new(Outcome::Unrepaired, why).about(step.diagnosis.clone()),
            );
            Ok(End::Rejected)
        };
        let Ok(patch) = version.patch.then(&lab.sources.borrow(), &step.proposal.patch) else {
            return Ok(End::Rejected);
        };
        let own = patch.without(&self.root.patch);
        let Ok(updates) = lab.sources.borrow().apply(&own) else {
            return reject("the file's encoding cannot store the new value");
        };
        if Patch::union([&own, self.accepted]).is_err() {
            return reject("another test needs a different value in the same place");
        }
        if own.edits().any(|(path, edit)| {
            self.root.stubs.iter().any(|stub| stub.file == path && overlap(&stub.span, &edit.span))
        }) {
            return reject("the expectation is in code that does not compile");
        }
        let guards = |path| {
            matches!(self.standing, Standing::Edited(_)) || !mendel_java::patch::is_java(path)
        };
        if own.edits().any(|(path, edit)| {
            guards(path) && !edit.span.is_empty() && self.user_edits.touch(path, &edit.span)
        }) {
            let finding = Finding::new(
                Outcome::NewTest,
                "its expectation was edited since the base, so it says what the code should do",
            );
            return Ok(harvest.block(finding.about(step.diagnosis)));
        }
        let texts = updates
            .into_iter()
            .filter(|update| update.before != update.after)
            .map(|update| update.after);
        if !harvest.tried.insert(texts.collect()) {
            return Ok(End::Rejected);
        }
        let mut reject = |why: &str| {
            tracing::debug!(why, "rejected");
            harvest.note(
                steps.len(),
                Finding::new(Outcome::Unrepaired, why).about(step.diagnosis.clone()),
            );
            Ok(End::Rejected)
        };
        let Some(draft) = version.draft(patch)? else {
            return reject("the new expectation does not compile in the place of the old one");
        };
        let after = draft.run_logged(self.subject)?;
        if !step.proposal.changes_calls
            && self.changes_input(version, before, &after, &step.proposal)?
        {
            return reject("the expected value also feeds the code under test");
        }
        if !self.gets_further(&draft, before, &after, &step, steps) {
            return reject(
                "no edit of the expectation makes the assertion hold each time that it runs",
            );
        }
        self.explore(&draft, &after, &[steps, &[step]].concat(), harvest)
    }

    /// Whether the edit changed what the test passes to main code on its way to the failure.
    fn changes_input(
        &self,
        version: &Version,
        before: &[TestResult],
        after: &[TestResult],
        proposal: &Proposal,
    ) -> Result<bool> {
        let written = proposal.patch.edits().flat_map(|(_, edit)| lexer::code(&edit.text));
        let added: Vec<&str> =
            written.map(|word| if word == "new" { "<init>" } else { word }).collect();
        let builds_expectation = |callee: &String| {
            proposal.rebuilds.contains(callee) || added.contains(&callee.as_str())
        };
        let calls = |results: &[TestResult], invocation: usize| -> Vec<Event> {
            let result = results.iter().find(|result| result.invocation == invocation);
            let log = result.into_iter().flat_map(|result| &result.recording.log);
            log.filter(|event| !builds_expectation(&event.site)).cloned().collect()
        };
        let is_same = |a: &Event, b: &Event| a.site == b.site && a.arguments == b.arguments;
        let mut again = None;
        for result in before {
            let (was, now) = (calls(before, result.invocation), calls(after, result.invocation));
            for (index, (was, _)) in
                was.iter().zip(&now).enumerate().filter(|(_, (was, now))| !is_same(was, now))
            {
                // An argument such as a temporary path differs in every run.
                let again = match &again {
                    Some(again) => again,
                    None => again.insert(version.run_logged(self.subject)?),
                };
                if calls(again, result.invocation)
                    .get(index)
                    .is_some_and(|again| is_same(was, again))
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Whether the test now passes, or fails only after the point where it failed before.
    fn gets_further(
        &self,
        draft: &Version,
        before: &[TestResult],
        after: &[TestResult],
        step: &Step,
        steps: &[Step],
    ) -> bool {
        let (Some(was), Some(now)) = (failure_of(before), failure_of(after)) else {
            return after.len() >= before.len();
        };
        let passed = |result: &TestResult| {
            before
                .iter()
                .any(|old| old.invocation == result.invocation && old.verdict == Verdict::Passed)
        };
        if after.iter().any(|result| passed(result) && result.verdict != Verdict::Passed) {
            return false;
        }
        let line = |place: &Option<Place>| place.as_ref().map(|place| place.line);
        let place = Diagnosis::of_run(draft, self.blame, now).place;
        let calls = |result: &TestResult| {
            if step.proposal.changes_calls { 0 } else { result.recording.log.len() }
        };
        let order = (now.invocation, calls(now), line(&place)).cmp(&(
            was.invocation,
            calls(was),
            line(&step.diagnosis.place),
        ));
        // On one line there may be several checks, but the same edit twice gets nowhere.
        let is_repeated = steps.last().is_some_and(|last| {
            last.proposal.summary == step.proposal.summary
                && last.diagnosis.failure == step.diagnosis.failure
        });
        order.is_gt() || (order.is_eq() && headline(now) != headline(was) && !is_repeated)
    }

    /// Takes a version in which the test passes, if it does so steadily and harms no other test.
    fn accept(
        &self,
        version: &Version,
        results: &[TestResult],
        steps: &[Step],
        harvest: &mut Harvest,
    ) -> Result<End, Halt> {
        if results.iter().all(|result| result.verdict == Verdict::Skipped) {
            return Ok(End::Rejected);
        }
        let is_repaired_place = |failure: &TestResult| {
            let place = Diagnosis::of_run(version, self.blame, failure).place;
            steps.iter().any(|step| step.diagnosis.place == place)
        };
        if results.iter().any(|result| result.recording.read_clock) {
            let later = version.run_probed(
                self.subject,
                Watch { clock_shift_millis: CLOCK_SHIFT_MILLIS, ..Watch::default() },
            )?;
            if failure_of(&later).is_some_and(is_repaired_place) {
                return Err(Halt::Varies("the value depends on the clock".into()));
            }
        }
        for _ in 0..if results.iter().any(|result| result.recording.read_random) {
            RUNS_FOR_RANDOM_CODE
        } else {
            0
        } {
            if failure_of(&version.run(self.subject)?).is_some() {
                return Err(Halt::Varies("the value depends on a random source".into()));
            }
        }
        let patch = version.patch.without(&self.root.patch);
        let mut reject = |why: String| {
            harvest.note(steps.len() + 1, Finding::new(Outcome::Unrepaired, why));
            Ok(End::Rejected)
        };
        let copy = version.lab.side.build.root.to_string_lossy();
        if patch.edits().any(|(_, edit)| edit.text.contains(&*copy)) {
            return reject(
                "the value holds the project's own path, which differs between machines".into(),
            );
        }
        let sharers = sharing::sharers(self.root, self.survey, self.subject, &patch);
        if !sharers.is_empty() {
            let shared =
                version.run_all(&sharers, self.subject.needs_new_jvm, self.subject.time_limit)?;
            if let Some(harmed) =
                sharing::first_harmed(self.root, &shared, self.subject.needs_new_jvm)?
            {
                return reject(format!(
                    "its expectation is shared with {}, which the new value would break",
                    harmed.method
                ));
            }
        }
        harvest.repairs.push(Repair { patch, steps: steps.to_vec() });
        Ok(End::Found)
    }
}

impl Repair {
    pub fn intent(&self) -> f64 {
        self.steps.iter().map(|step| step.proposal.intent).fold(1.0, f64::min)
    }

    pub fn choice(&self) -> Option<&str> {
        self.steps.iter().find_map(|step| step.proposal.choice.as_deref())
    }

    pub fn summary(&self) -> String {
        const MOST_NAMED: usize = 3;
        let named: Vec<&str> =
            self.steps.iter().take(MOST_NAMED).map(|step| step.proposal.summary.as_str()).collect();
        match self.steps.len() - named.len() {
            0 => named.join("; "),
            more => format!("{}; and {more} more", named.join("; ")),
        }
    }
}
