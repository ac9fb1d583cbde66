//! A test may need a spared one to run before it, and then fails without it on the old code too.
//! Such failures get a second run, behind all the tests that the build runs first.

use mendel_jvm::{Selector, TestResult};
use mendel_suite::reach::Memory;

use crate::blame::Blame;
use crate::calls::Adaptations;
use crate::clinic::Case;
use crate::error::Result;
use crate::lab::Version;
use crate::result::Outcome;
use crate::survey::{Survey, Symptom};
use crate::triage::{Diagnosis, Finding, headline};

const FAILS_LATE: &str = "it was spared at first, and then failed; the next run examines it";

/// Drops the cases that pass in that run, and adds one for each spared test that fails in it.
pub fn rerun_with(
    version: &Version,
    survey: &mut Survey,
    adaptations: &Adaptations,
    blame: &Blame,
    cases: &mut Vec<Case>,
) -> Result<()> {
    let job = version.lab.job;
    let is_doubtful = |case: &Case| {
        let outcome = case.verdict.as_ref().err().map(|finding| finding.outcome);
        matches!(outcome, Some(Outcome::AlreadyFailing | Outcome::OrderDependent))
            && case.broken.stub().is_none()
            && adaptations.footing_of(&case.broken).is_none()
            && survey.passed_before.contains(&case.broken.subject.root)
    };
    let has_doubtful =
        |root: &String| cases.iter().any(|it| is_doubtful(it) && it.broken.subject.root == *root);
    let last = survey.roots.iter().rposition(has_doubtful);
    let Some(last) = last.filter(|_| !job.cancel.is_requested()) else { return Ok(()) };
    job.progress.stage("Running the spared tests, which a failing one may need");
    let roots = survey.roots[..=last].iter().map(|it| Selector { root: it.clone(), only: None });
    let results = version.run_all(&Vec::from_iter(roots), true, job.options.test_time_limit)?;
    cases.retain(|case| !(is_doubtful(case) && passes(case, &results)));

    let mut memory = Memory::load(job.cache, job.project.root(), version.lab.module);
    // One that fails alike either way would otherwise cost this run every time.
    for case in cases.iter().filter(|it| is_doubtful(it) && fails_alike(it, &results)) {
        memory.forget(&case.broken.subject.root);
    }
    for broken in survey.add_late(version, results) {
        memory.refute(&broken.subject.root);
        let diagnosis = Diagnosis::of_symptom(version, blame, &broken.symptom);
        let verdict = Err(Finding::new(Outcome::Inconclusive, FAILS_LATE));
        cases.push(Case { broken, diagnosis, verdict });
    }
    memory.save(job.cache);
    Ok(())
}

fn passes(case: &Case, results: &[TestResult]) -> bool {
    let mut own = results.iter().filter(|it| it.id == case.broken.subject.id).peekable();
    own.peek().is_some() && own.all(|it| !it.went_wrong())
}

fn fails_alike(case: &Case, results: &[TestResult]) -> bool {
    let Symptom::Fails(first) = &case.broken.symptom else { return false };
    results.iter().any(|it| it.id == first.id && it.went_wrong() && headline(it) == headline(first))
}
