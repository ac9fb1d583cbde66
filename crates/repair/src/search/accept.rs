//! The checks on a version in which the test passes.

use super::explore::Search;
use super::harvest::{End, Harvest, Repair, Step};
use crate::error::Result;
use crate::lab::{CLOCK_SHIFT_MILLIS, RUNS_FOR_RANDOM_CODE, Version, failure_of};
use crate::result::Outcome;
use crate::scene::Halt;
use crate::sharing;
use crate::triage::{Diagnosis, Finding};
use mendel_java::recording::Watch;
use mendel_jvm::{Selector, TestResult, Verdict};

impl Search<'_> {
    /// Takes a version in which the test passes, if it does so steadily and harms no other test.
    pub(super) fn accept(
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
        let check = (patch.clone(), sharers.clone());
        if !sharers.is_empty() && !self.harmless.borrow().contains(&check) {
            let is_namesake = |sharer: &Selector| {
                sharer.only.as_ref().is_some_and(|test| test.method == self.subject.id.method)
            };
            let whole = match sharers.iter().all(is_namesake) {
                true => None,
                false => self.root.draft(version.patch.clone())?,
            };
            let shared = whole.as_ref().unwrap_or(version).run_all(
                &sharers,
                self.subject.needs_new_jvm,
                self.subject.time_limit,
            )?;
            if let Some(harmed) =
                sharing::first_harmed(self.root, &shared, self.subject.needs_new_jvm)?
            {
                return reject(format!(
                    "its expectation is shared with {}, which the new value would break",
                    harmed.method
                ));
            }
            self.harmless.borrow_mut().insert(check);
        }
        harvest.repairs.push(Repair { patch, steps: steps.to_vec() });
        Ok(End::Found)
    }
}
