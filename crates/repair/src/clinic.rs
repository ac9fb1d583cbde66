//! Takes each broken test, according to its symptom, to its repairs or to a verdict.

use crate::blame::Blame;
use crate::calls::{Adaptations, Footing};
use crate::error::Result;
use crate::lab::{Subject, Version, failure_of};
use crate::result::Outcome;
use crate::search::{Repair, Search};
use crate::sharing::Harmless;
use crate::survey::{Broken, Survey, Symptom};
use crate::triage::{Alone, Diagnosis, Finding, History, Standing, rerun_alone};
use mendel_java::patch::Patch;
use mendel_jvm::{TestResult, Verdict};
use std::time::{Duration, Instant};

/// A test counts as hung once it takes this many times as long as on the old code.
const SLOWDOWN: u32 = 10;

/// Leaves a JVM the time to start and to load a test's classes.
const LEAST_PATIENCE: Duration = Duration::from_secs(5);

const FAILS_WITH_GUESS: &str = "it fails once its calls are adapted, which took a guess";

/// A broken test, and what became of it.
pub struct Case {
    pub broken: Broken,
    pub diagnosis: Diagnosis,
    /// Its repairs, best first. One that only needs its calls adapted has no steps.
    pub verdict: Result<Vec<Repair>, Finding>,
}

impl Case {
    /// For a test whose turn never came.
    pub fn interrupted(broken: Broken, clinic: &Clinic) -> Self {
        let verdict =
            Err(Finding::new(Outcome::Inconclusive, "the run was interrupted before its turn"));
        Self { diagnosis: clinic.first_look(&broken), broken, verdict }
    }
}

/// Takes broken tests one by one.
pub struct Clinic<'a, 'h> {
    /// The tests with their calls adapted.
    pub root: &'a Version<'a>,
    pub survey: &'a Survey,
    pub history: &'a History<'h>,
    pub blame: &'a Blame<'a>,
    pub adaptations: &'a Adaptations,
    pub accepted: Patch,
    pub harmless: Harmless,
    pub cut_short: bool,
}

impl Clinic<'_, '_> {
    /// `None` if the test turns out not to be broken.
    pub fn treat(&mut self, mut broken: Broken) -> Result<Option<Case>> {
        let mut diagnosis = self.first_look(&broken);
        let verdict = match broken.symptom.clone() {
            Symptom::DoesNotCompile(_) => Some(self.treat_compile_break(&mut broken)?),
            Symptom::Fails(result) if matches!(result.verdict, Verdict::Hung(_)) => {
                self.treat_hang(&mut broken, &result)?
            }
            Symptom::Fails(_) if self.adaptations.footing_of(&broken).is_some() => {
                let results = self.root.run_logged(&broken.subject)?;
                Some(self.treat_adapted(&mut broken, &results)?)
            }
            Symptom::Fails(result) => Some(self.treat_failure(&mut broken, &result)?),
        };
        let first_step = verdict.iter().flatten().flatten().flat_map(|repair| &repair.steps).next();
        if let (Some(step), None) = (first_step, broken.stub()) {
            diagnosis = step.diagnosis.clone();
        }
        Ok(verdict.map(|verdict| Case { broken, diagnosis, verdict }))
    }

    fn first_look(&self, broken: &Broken) -> Diagnosis {
        Diagnosis::of_symptom(self.root, self.blame, &broken.symptom)
    }

    /// Names what a test shares with those that must be repaired in the same run.
    pub fn cause_of(&self, broken: &Broken) -> Result<String> {
        if self.adaptations.footing_of(broken).is_some() || broken.stub().is_some() {
            return Ok("calls".into());
        }
        let is_quick = matches!(&broken.symptom, Symptom::Fails(it) if matches!(it.verdict, Verdict::Failed(_)));
        let results = if is_quick { self.root.run_logged(&broken.subject)? } else { Vec::new() };
        let diagnosis = failure_of(&results).map(|it| Diagnosis::of_run(self.root, self.blame, it));
        Ok(match diagnosis.as_ref().and_then(|it| it.changes.first()) {
            Some(change) => format!("{}:{}", change.place.file.display(), change.place.line),
            None => broken.subject.id.class.clone(),
        })
    }

    fn treat_failure(
        &mut self,
        broken: &mut Broken,
        in_suite: &TestResult,
    ) -> Result<Result<Vec<Repair>, Finding>> {
        match rerun_alone(self.root, &mut broken.subject, in_suite)? {
            Alone::Settled(finding) => Ok(Err(finding)),
            Alone::Passes => Ok(Err(Finding::new(
                Outcome::OrderDependent,
                "it fails after the other tests but passes when run alone",
            ))),
            Alone::Fails(results) => {
                let standing = self.history.standing(&broken.subject, failure_of(&results))?;
                self.search(broken, &standing, &results)
            }
        }
    }

    /// Only the old code's time tells a hang from a slow test.
    fn treat_hang(
        &mut self,
        broken: &mut Broken,
        in_suite: &TestResult,
    ) -> Result<Option<Result<Vec<Repair>, Finding>>> {
        let standing = self.history.standing(&broken.subject, Some(in_suite))?;
        let usual_limit = broken.subject.time_limit;
        match &standing {
            Standing::Settled(finding) => return Ok(Some(Err(finding.clone()))),
            Standing::PassesOnOld(time) => {
                broken.subject.time_limit = *time * SLOWDOWN + LEAST_PATIENCE.min(usual_limit)
            }
            Standing::Edited(_) => {}
        }
        let results = self.root.run_logged(&broken.subject)?;
        if failure_of(&results).is_some() {
            return self.search(broken, &standing, &results).map(Some);
        }
        let was_only_slow =
            results.iter().any(|result| result.duration * SLOWDOWN >= in_suite.duration);
        let finding = Finding::new(
            Outcome::OrderDependent,
            "it hangs after the other tests but passes when run alone",
        );
        Ok((!was_only_slow).then_some(Err(finding)))
    }

    fn treat_compile_break(&mut self, broken: &mut Broken) -> Result<Result<Vec<Repair>, Finding>> {
        let (root, id) = (self.root, &broken.subject.id);
        let is_runnable = !id.method.is_empty()
            || !self.survey.roots.contains(&id.class)
            || broken.stub().is_some_and(|stub| !stub.removes_declaration);
        let results = if is_runnable && root.is_test_class(&broken.subject.root) {
            root.run_logged(&broken.subject)?
        } else {
            Vec::new()
        };
        let has_run = results.iter().any(|result| result.verdict != Verdict::Skipped);
        let reached = results.iter().find_map(|result| root.stub_reached_by(result));
        let overlaps = |stub: &&crate::lab::Stub| {
            broken.stub().is_some_and(|was| {
                was.file == stub.file
                    && (id.method.is_empty() || mendel_java::edit::overlap(&was.span, &stub.span))
            })
        };
        let remaining = reached.or_else(|| root.stubs.iter().filter(|_| !has_run).find(overlaps));
        if !has_run && remaining.is_none() {
            return Ok(Ok(vec![Repair { patch: Patch::default(), steps: Vec::new() }]));
        }
        let Some(stub) = remaining else { return self.treat_adapted(broken, &results) };
        let standing = self.history.standing(&broken.subject, None)?;
        let is_edited = self.history.user_edits.touch(&stub.file, &stub.span);
        let finding = match standing {
            Standing::Settled(finding) if finding.outcome != Outcome::NewTest || is_edited => {
                finding
            }
            Standing::Edited(_) if is_edited => Finding::new(
                Outcome::NewTest,
                "it was edited since the base and compiles with neither side, so it says what the code should offer",
            ),
            _ => return Ok(Err(self.adaptations.why_not(&broken.subject.id, stub))),
        };
        Ok(Err(finding.about(Diagnosis::of_stub(stub))))
    }

    /// A test that compiles again, with the `results` of its run in the warm JVM.
    fn treat_adapted(
        &mut self,
        broken: &mut Broken,
        results: &[TestResult],
    ) -> Result<Result<Vec<Repair>, Finding>> {
        // Once it passes, nothing that the user wants of it is overruled.
        let passes = Standing::PassesOnOld(Duration::ZERO);
        if failure_of(results).is_none() {
            return self.search(broken, &passes, results);
        }
        let isolated = Subject { needs_new_jvm: true, ..broken.subject.clone() };
        let as_in_build = self.root.run(&isolated)?;
        match failure_of(&as_in_build) {
            Some(failure) => self.treat_adapted_failure(broken, failure),
            None => {
                broken.subject = isolated;
                self.search(broken, &passes, &as_in_build)
            }
        }
    }

    /// If a guess went into its calls, the guess and not the code may be why it fails.
    fn treat_adapted_failure(
        &mut self,
        broken: &mut Broken,
        failure: &TestResult,
    ) -> Result<Result<Vec<Repair>, Finding>> {
        let footing = self.adaptations.footing_of(broken).unwrap_or(Footing::Certain);
        let diagnosis = Diagnosis::of_run(self.root, self.blame, failure);
        let doubt = Finding::new(Outcome::Unrepaired, FAILS_WITH_GUESS).about(diagnosis);
        if footing > Footing::Guess {
            return Ok(Err(doubt));
        }
        let mut verdict = self.treat_failure(broken, failure)?;
        match &mut verdict {
            _ if footing < Footing::Guess => {}
            Ok(repairs) => {
                repairs.iter_mut().flat_map(|repair| &mut repair.steps).for_each(|step| {
                    step.proposal.choice.get_or_insert_with(|| FAILS_WITH_GUESS.into());
                })
            }
            Err(finding) if finding.outcome == Outcome::Regression => *finding = doubt,
            Err(_) => {}
        }
        Ok(verdict)
    }

    fn search(
        &mut self,
        broken: &Broken,
        standing: &Standing,
        results: &[TestResult],
    ) -> Result<Result<Vec<Repair>, Finding>> {
        if let Standing::Settled(finding) = standing {
            return Ok(Err(finding.clone()));
        }
        let search = Search {
            root: self.root,
            subject: &broken.subject,
            survey: self.survey,
            blame: self.blame,
            standing,
            user_edits: &self.history.user_edits,
            accepted: &self.accepted,
            harmless: &self.harmless,
            deadline: Instant::now() + self.root.lab.job.options.budget,
        };
        let harvest = search.run(results)?;
        self.cut_short |= harvest.cut_short;
        let Some(first) = harvest.repairs.first() else {
            let unknown = || Finding::new(Outcome::Inconclusive, "it is skipped when run alone");
            return Ok(Err(harvest.obstacle.map_or_else(unknown, |(_, finding)| finding)));
        };
        self.accepted = Patch::union([&self.accepted, &first.patch])?;
        Ok(Ok(harvest.repairs))
    }
}
