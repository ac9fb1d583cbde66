//! Tries one proposal: it must compile, leave the inputs alone and get the test further.

use super::explore::Search;
use super::harvest::{End, Harvest, Step};
use crate::error::Result;
use crate::lab::{Version, failure_of};
use crate::proposal::Proposal;
use crate::result::{Outcome, Place};
use crate::scene::Halt;
use crate::triage::{Diagnosis, Finding, Standing, headline};
use mendel_java::edit::overlap;
use mendel_java::lexer;
use mendel_java::patch::Patch;
use mendel_java::patch::{FileUpdate, is_java};
use mendel_java::recording::Event;
use mendel_jvm::{TestResult, Verdict};

impl Search<'_> {
    pub(super) fn attempt(
        &self,
        version: &Version,
        before: &[TestResult],
        steps: &[Step],
        step: Step,
        harvest: &mut Harvest,
    ) -> Result<End, Halt> {
        let reject = |harvest: &mut Harvest, why: &str| {
            tracing::debug!(why, "rejected");
            harvest.note(
                steps.len(),
                Finding::new(Outcome::Unrepaired, why).about(step.diagnosis.clone()),
            );
            Ok(End::Rejected)
        };
        let Ok(patch) = version.patch.then(&version.lab.sources.borrow(), &step.proposal.patch)
        else {
            return Ok(End::Rejected);
        };
        let own = patch.without(&self.root.patch);
        if self.overrules_user(&own) {
            let reason =
                "its expectation was edited since the base, so it says what the code should do";
            return Ok(harvest.block(Finding::new(Outcome::NewTest, reason).about(step.diagnosis)));
        }
        let updates = match self
            .admit(&own, steps.iter().chain([&step]).any(|step| step.proposal.choice.is_some()))
        {
            Ok(updates) => updates,
            Err(why) => return reject(harvest, why),
        };
        let texts = updates.into_iter().filter(|update| update.before != update.after);
        if !harvest.tried.insert(texts.map(|update| update.after).collect()) {
            return Ok(End::Rejected);
        }
        let Some(draft) = version.draft_for(patch, self.subject)? else {
            return reject(
                harvest,
                "the new expectation does not compile in the place of the old one",
            );
        };
        let after = draft.run_logged(self.subject)?;
        if !step.proposal.changes_calls
            && self.changes_input(version, before, &after, &step.proposal)?
        {
            return reject(harvest, "the expected value also feeds the code under test");
        }
        if !self.gets_further(&draft, before, &after, &step, steps) {
            return reject(
                harvest,
                "no edit of the expectation makes the assertion hold each time that it runs",
            );
        }
        self.explore(&draft, &after, &[steps, &[step]].concat(), harvest)
    }

    /// Whether the patch edits what the user has edited. A resource is guarded even if the test
    /// passes on the old code, where it may have read the old file.
    fn overrules_user(&self, own: &Patch) -> bool {
        own.edits().any(|(path, edit)| {
            let is_guarded = matches!(self.standing, Standing::Edited(_)) || !is_java(path);
            is_guarded
                && !edit.text.trim_start().starts_with("import ")
                && self.user_edits.touch(path, &edit.span)
        })
    }

    /// The files that the patch leads to, or what rules it out before it is compiled.
    fn admit(&self, own: &Patch, is_chosen: bool) -> Result<Vec<FileUpdate>, &'static str> {
        let sources = self.root.lab.sources.borrow();
        let updates =
            sources.apply(own).map_err(|_| "the file's encoding cannot store the new value")?;
        let is_cut_out = |path, span| {
            self.root.stubs.iter().any(|stub| stub.file == path && overlap(&stub.span, span))
        };
        let checks = |text: &str| {
            let is_check = |name: &str| {
                ["assert", "fail", "verify"].iter().any(|start| name.starts_with(start))
            };
            lexer::code(text).windows(2).filter(|pair| is_check(pair[0]) && pair[1] == "(").count()
        };
        let loses_check = |update: &FileUpdate| {
            is_java(&update.path) && checks(&update.after_text) < checks(&update.before_text)
        };
        if Patch::union([own, self.accepted]).is_err() {
            Err("another test needs a different value in the same place")
        } else if own.edits().any(|(path, edit)| is_cut_out(path, &edit.span)) {
            Err("the expectation is in code that does not compile")
        } else if !is_chosen && updates.iter().any(loses_check) {
            Err("the only edit that was found would remove an assertion")
        } else {
            Ok(updates)
        }
    }

    /// Whether the edit changed what the test passes to main code on its way to the failure.
    fn changes_input(
        &self,
        version: &Version,
        before: &[TestResult],
        after: &[TestResult],
        proposal: &Proposal,
    ) -> Result<bool> {
        let added: Vec<&str> =
            proposal.patch.edits().flat_map(|(_, edit)| lexer::code(&edit.text)).collect();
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
        // A wrong guess changes the message too.
        let is_next_check =
            headline(now) != headline(was) && !is_repeated && !step.proposal.is_fallback;
        let stops_sooner = now.recording.log.len() < was.recording.log.len();
        order.is_gt() || (order.is_eq() && is_next_check && !stops_sooner)
    }
}
