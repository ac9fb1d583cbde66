//! The last check: all the first repairs at once, as they would be written, in a new JVM and
//! without probes, beside the healthy tests of the classes that they touch.

use std::collections::BTreeSet;

use mendel_java::patch::Patch;
use mendel_jvm::{TestId, TestResult};

use crate::calls::Adaptations;
use crate::clinic::Case;
use crate::error::Result;
use crate::lab::{Subject, Version, failure_of};
use crate::result::Outcome;
use crate::sharing;
use crate::survey::{Broken, Survey};
use crate::triage::{Diagnosis, Finding};

/// The indexes of the adaptations that some repaired test bears out.
pub type Offers = BTreeSet<usize>;

/// Takes the repair away from each case that does not hold up, until the rest do.
pub fn together(
    root: &Version,
    survey: &Survey,
    adaptations: &Adaptations,
    cases: &mut Vec<Case>,
) -> Result<Offers> {
    loop {
        let offered = borne_out(root, adaptations, cases);
        let has_all = offered.len() == adaptations.all.len();
        let reduced = if has_all {
            None
        } else {
            Some(Version::compile(root.lab, adaptations.patch(|index| offered.contains(&index)))?)
        };
        let base = reduced.as_ref().unwrap_or(root);
        let failures = check(base, survey, cases)?;
        if failures.is_empty() {
            report_leftovers(base, adaptations, cases);
            return Ok(offered);
        }
        for (index, finding) in failures {
            cases[index].verdict = Err(finding);
        }
    }
}

fn first_patch(case: &Case) -> Option<&Patch> {
    Some(&case.verdict.as_ref().ok()?.first()?.patch)
}

/// An adaptation is borne out by a repaired test that uses it or, if no test ran into it first,
/// by one that needs its file.
fn borne_out(root: &Version, adaptations: &Adaptations, cases: &[Case]) -> BTreeSet<usize> {
    let is_borne_out = |index: &usize| {
        let adaptation = &adaptations.all[*index];
        let mut users = cases.iter().filter(|case| adaptation.is_used_by(&case.broken)).peekable();
        match users.peek() {
            Some(_) => users.any(|case| case.verdict.is_ok()),
            None => cases.iter().any(|case| {
                case.verdict.is_ok() && adaptation.concerns_any_of(&case.broken.files_needed(root))
            }),
        }
    };
    (0..adaptations.all.len()).filter(is_borne_out).collect()
}

/// The cases whose repair fails, with the reason.
fn check(base: &Version, survey: &Survey, cases: &[Case]) -> Result<Vec<(usize, Finding)>> {
    let repaired: Vec<(usize, &Subject, &Patch)> = cases
        .iter()
        .enumerate()
        .filter_map(|(index, case)| Some((index, &case.broken.subject, first_patch(case)?)))
        .collect();
    let Some(time_limit) = repaired.iter().map(|(_, subject, _)| subject.time_limit).max() else {
        return Ok(Vec::new());
    };
    let clash = || {
        Finding::new(
            Outcome::Inconclusive,
            "its repair works alone but not together with the other repairs",
        )
    };
    let draft_with =
        |patches: &[&Patch]| match Patch::union(patches.iter().copied().chain([&base.patch])) {
            Ok(patch) => base.final_draft(patch),
            Err(_) => Ok(None),
        };
    let patches: Vec<&Patch> = repaired.iter().map(|(.., patch)| *patch).collect();
    let Some(draft) = draft_with(&patches)? else {
        // The first repair that does not compile with those before it is the one to go.
        for (count, (index, ..)) in repaired.iter().enumerate() {
            if draft_with(&patches[..=count])?.is_none() {
                return Ok(vec![(*index, clash())]);
            }
        }
        return Ok(repaired.iter().map(|(index, ..)| (*index, clash())).collect());
    };

    let ids: Vec<&TestId> = repaired.iter().map(|(_, subject, _)| &subject.id).collect();
    let roots = repaired
        .iter()
        .map(|(_, subject, _)| subject.root.clone())
        .filter(|root| draft.is_test_class(root));
    let selectors = survey.healthy_under(&roots.collect(), &ids);
    let results =
        draft.run_all(&selectors, true, time_limit.max(base.lab.job.options.test_time_limit))?;
    let of = |id: &TestId| -> Vec<TestResult> {
        results.iter().filter(|result| result.id == *id).cloned().collect()
    };
    let mut failures = Vec::new();
    for (index, subject, patch) in
        repaired.iter().filter(|(_, subject, _)| failure_of(&of(&subject.id)).is_some())
    {
        let isolated = Subject { needs_new_jvm: true, ..(*subject).clone() };
        let finding = match draft_with(&[patch])?.map(|own| own.run(&isolated)).transpose()? {
            _ if of(&subject.id).iter().any(|result| !result.recording.stubs.is_empty()) => {
                Finding::new(Outcome::Unrepaired, "it also needs a change that no test bears out")
            }
            Some(alone) if failure_of(&alone).is_some() => Finding::new(
                Outcome::Flaky,
                "the value differs from one JVM to the next, as an identity hash or a hash order does",
            ),
            _ if failure_of(&draft.run(&isolated)?).is_none() => Finding::new(
                Outcome::OrderDependent,
                "its repair passes alone but not after the other tests of its class",
            ),
            _ => clash(),
        };
        failures.push((*index, finding));
    }
    if failures.is_empty()
        && let Some(harmed) = sharing::first_harmed(
            base,
            &results
                .iter()
                .filter(|result| !ids.contains(&&result.id))
                .cloned()
                .collect::<Vec<_>>(),
            true,
        )?
    {
        let beside = repaired.iter().filter(|(_, subject, _)| {
            survey.tests.get(&harmed).is_some_and(|(root, _)| *root == subject.root)
        });
        let finding = Finding::new(
            Outcome::OrderDependent,
            format!("once it is repaired, {} fails after it", harmed.method),
        );
        failures.extend(beside.map(|(index, ..)| (*index, finding.clone())));
    }
    Ok(failures)
}

/// Gives an entry to each file that still does not compile and that no entry owns up to.
fn report_leftovers(base: &Version, adaptations: &Adaptations, cases: &mut Vec<Case>) {
    for stub in &base.stubs {
        let needs_file = |case: &&Case| case.broken.files_needed(base).contains(&stub.file);
        let (is_needed, is_owned) = (
            cases.iter().any(|case| needs_file(&case)),
            cases.iter().filter(needs_file).any(|case| case.verdict.is_err()),
        );
        if is_needed && !is_owned {
            let verdict = Err(adaptations.why_not(&stub.member, stub));
            cases.push(Case {
                broken: Broken::at(base, stub.member.clone(), stub),
                diagnosis: Diagnosis::of_stub(stub),
                verdict,
            });
        }
    }
}
