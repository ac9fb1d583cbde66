//! Turns a module's cases into the entries of the report, with their repairs grouped by cause.

use std::collections::BTreeMap;

use mendel_java::patch::Patch;

use crate::calls::{Adaptations, Footing};
use crate::clinic::Case;
use crate::confirm::Offers;
use crate::lab::Version;
use crate::result::{BrokenTest, Candidate, Group, GroupKind, MainChange, Outcome, Repairs};
use crate::search::Repair;

const UNSURE_MATCH: &str = "the test fails with it, and the code is not quite the old code";

/// What tests must share for their changed expectations to be one group.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Cause {
    change: Option<MainChange>,
    choice: Option<String>,
    requires: Vec<usize>,
    /// Tests with no known cause stay apart.
    test: Option<usize>,
}

pub fn report(
    root: &Version,
    adaptations: &Adaptations,
    offers: &Offers,
    cases: Vec<Case>,
    repairs: &mut Repairs,
) {
    let first_test = repairs.tests.len();
    repairs.tests.extend(cases.iter().map(|case| entry(root, case)));
    let numbered = || (first_test..).zip(&cases).filter(|(_, case)| case.verdict.is_ok());

    for adaptation in offers.iter().map(|index| &adaptations.all[*index]) {
        let needing: Vec<(usize, &Case)> = numbered()
            .filter(|(_, case)| {
                adaptation.is_used_by(&case.broken)
                    || adaptation.concerns_any_of(&case.broken.files_needed(root))
            })
            .collect();
        let (using, others): (Vec<_>, Vec<_>) =
            needing.iter().partition(|(_, case)| adaptation.is_used_by(&case.broken));
        let users: Vec<(usize, &Case)> = if using.is_empty() { others } else { using };
        let passes_as_it_is = users
            .iter()
            .any(|(_, case)| case.verdict.iter().flatten().any(|repair| repair.steps.is_empty()));
        let is_safe = adaptation.footing == Footing::Certain || passes_as_it_is;
        let choice = adaptation.choice.or((!is_safe).then_some(UNSURE_MATCH));
        for (test, _) in needing {
            repairs.tests[test].groups.push(repairs.groups.len());
        }
        repairs.groups.push(Group {
            kind: GroupKind::Call,
            title: adaptation.candidates[0].summary.clone(),
            changes: adaptation.changes.clone(),
            tests: users.iter().map(|(test, _)| *test).collect(),
            candidates: adaptation.candidates.clone(),
            ranking: Some(adaptation.ranking.clone()),
            choice: choice.map(String::from),
            behaviour: Vec::new(),
            warnings: Vec::new(),
            requires: Vec::new(),
        });
    }

    let mut causes: BTreeMap<Cause, Vec<(usize, &[Repair])>> = BTreeMap::new();
    for (test, case) in numbered() {
        let own = case.verdict.as_deref().unwrap_or_default();
        describe_repair(repairs, test, own);
        let Some((first, step)) = own.first().and_then(|first| Some((first, first.steps.first()?)))
        else {
            continue;
        };
        let change = step.diagnosis.changes.first().cloned();
        let cause = Cause {
            test: change.is_none().then_some(test),
            change,
            choice: first.choice().map(String::from),
            requires: repairs.tests[test].groups.clone(),
        };
        causes.entry(cause).or_default().push((test, own));
    }
    for (cause, members) in causes {
        for (test, _) in &members {
            repairs.tests[*test].groups.push(repairs.groups.len());
        }
        repairs.groups.push(expectation_group(cause, &members));
    }
    let sources = root.lab.sources.borrow();
    let candidates = repairs
        .groups
        .iter()
        .flat_map(|group| &group.candidates)
        .chain(repairs.tests.iter().flat_map(|test| &test.candidates));
    for file in candidates.flat_map(|candidate| candidate.patch.files()) {
        if let Some(source) = sources.get(file) {
            repairs.sources.insert(file.into(), source.clone());
        }
    }
}

fn entry(root: &Version, case: &Case) -> BrokenTest {
    let id = &case.broken.subject.id;
    let finding = case.verdict.as_ref().err();
    let diagnosis =
        finding.and_then(|finding| finding.diagnosis.as_ref()).unwrap_or(&case.diagnosis).clone();
    let outcome = finding.map_or(Outcome::Repaired, |finding| finding.outcome);
    BrokenTest {
        id: id.to_string(),
        module: (root.lab.side.build.modules.len() > 1).then(|| root.lab.module.name.clone()),
        outcome,
        reason: finding.map(|finding| finding.reason.clone()).unwrap_or_default(),
        place: diagnosis.place,
        failure: diagnosis.failure,
        faults: None,
        stack: if outcome == Outcome::Regression { diagnosis.stack } else { Vec::new() },
        changes: if matches!(
            outcome,
            Outcome::AlreadyFailing | Outcome::NewTest | Outcome::OrderDependent
        ) {
            Vec::new()
        } else {
            diagnosis.changes
        },
        candidates: Vec::new(),
        groups: Vec::new(),
    }
}

/// Fills in the entry of a repaired test, whose groups of adapted calls are known.
fn describe_repair(repairs: &mut Repairs, test: usize, own: &[Repair]) {
    let calls: Vec<&Group> =
        repairs.tests[test].groups.iter().map(|group| &repairs.groups[*group]).collect();
    let candidate = |repair: &Repair, rival: Option<(usize, &Candidate)>| {
        let chosen = calls.iter().enumerate().map(|(index, group)| {
            (
                group,
                rival
                    .filter(|(of, _)| *of == index)
                    .map_or(&group.candidates[0], |(_, rival)| rival),
            )
        });
        let used = chosen.clone().filter(|(group, _)| group.tests.contains(&test));
        let intent = used.map(|(_, call)| call.intent).fold(repair.intent(), f64::min);
        let (patches, summaries): (Vec<&Patch>, Vec<Option<String>>) = chosen
            .map(|(group, call)| {
                (&call.patch, group.tests.contains(&test).then(|| call.summary.clone()))
            })
            .unzip();
        let mut summaries: Vec<String> = summaries
            .into_iter()
            .flatten()
            .chain([repair.summary()])
            .filter(|summary| !summary.is_empty())
            .collect();
        if summaries.is_empty() {
            summaries.extend(calls.iter().map(|group| group.title.clone()));
        }
        Some(Candidate {
            summary: summaries.join("; "),
            patch: Patch::union(patches.into_iter().chain([&repair.patch])).ok()?,
            intent,
        })
    };
    let rivals =
        calls.iter().enumerate().filter(|(_, group)| group.tests.contains(&test)).flat_map(
            |(index, group)| group.candidates[1..].iter().map(move |rival| (index, rival)),
        );
    let with_rivals = rivals.filter_map(|rival| {
        candidate(own.first().filter(|first| first.steps.is_empty())?, Some(rival))
    });
    let candidates: Vec<Candidate> =
        own.iter().filter_map(|repair| candidate(repair, None)).chain(with_rivals).collect();
    // A choice about other tests in its file is theirs, if its own repair can be applied without.
    let stands_alone = own.iter().all(|repair| repair.steps.is_empty())
        && calls.iter().any(|group| group.tests.contains(&test));
    let mut awaited = calls.iter().filter(|group| !stands_alone || group.tests.contains(&test));
    let choice = own
        .first()
        .and_then(Repair::choice)
        .or_else(|| awaited.find_map(|group| group.choice.as_deref()));
    let summary = candidates.first().map(|first| first.summary.clone()).unwrap_or_default();
    let used =
        calls.iter().filter(|group| group.tests.contains(&test)).flat_map(|group| &group.changes);
    let changes = used.cloned().chain(own.first().into_iter().flat_map(changes_behind)).collect();

    let (outcome, reason) = match choice {
        Some(why) => (Outcome::NeedsChoice, format!("{summary}; {why}")),
        None => (Outcome::Repaired, summary),
    };
    let entry = &mut repairs.tests[test];
    (entry.outcome, entry.reason, entry.candidates, entry.changes) =
        (outcome, reason, candidates, changes);
}

/// The likeliest change behind each failure that the repair mends, or two if there is only one.
fn changes_behind(repair: &Repair) -> Vec<MainChange> {
    let each = if repair.steps.len() == 1 { 2 } else { 1 };
    distinct(repair.steps.iter().flat_map(|step| step.diagnosis.changes.iter().take(each).cloned()))
}

fn distinct(changes: impl Iterator<Item = MainChange>) -> Vec<MainChange> {
    const MOST_SHOWN: usize = 3;
    let mut found = Vec::new();
    for change in changes {
        if !found.contains(&change) && found.len() < MOST_SHOWN {
            found.push(change);
        }
    }
    found
}

fn expectation_group(cause: Cause, members: &[(usize, &[Repair])]) -> Group {
    let candidate = |rank: usize| {
        let chosen: Vec<&Repair> =
            members.iter().map(|(_, own)| own.get(rank).unwrap_or(&own[0])).collect();
        let summary = match chosen.as_slice() {
            [only] => only.summary(),
            several => format!("changes what {} tests expect", several.len()),
        };
        let intent = chosen.iter().map(|repair| repair.intent()).fold(1.0, f64::min);
        Some(Candidate {
            summary,
            patch: Patch::union(chosen.iter().map(|repair| &repair.patch)).ok()?,
            intent,
        })
    };
    let ranks = members.iter().map(|(_, own)| own.len()).max().unwrap_or_default();
    let title = cause.change.map_or("The code behaves differently".into(), |change| {
        let file = change.place.file.file_name().unwrap_or_default().to_string_lossy();
        format!("{} changed at line {}", file.trim_end_matches(".java"), change.place.line)
    });
    Group {
        kind: GroupKind::Expectation,
        title,
        changes: distinct(members.iter().flat_map(|(_, own)| changes_behind(&own[0]))),
        tests: members.iter().map(|(test, _)| *test).collect(),
        candidates: (0..ranks).filter_map(candidate).collect(),
        ranking: None,
        choice: cause.choice,
        requires: cause.requires,
        behaviour: Vec::new(),
        warnings: Vec::new(),
    }
}
