//! The repair report for programs. Its fields are a contract, so they are spelled out here
//! and not derived from the engine's types. It holds no timings and no cache paths.

use mendel_java::patch::PatchError;
use mendel_project::slashed;
use mendel_repair::result::{
    Behaviour, BrokenTest, Candidate, Group, GroupKind, MainChange, Outcome, Place, Score,
    SmallFault, StackLine,
};
use serde::Serialize;
use serde_json::{Value, json};

use crate::hunks::unified_text;
use crate::report::Report;

pub(crate) const SCHEMA: u32 = 1;

#[derive(Serialize)]
struct ReportJson<'a> {
    schema: u32,
    base: &'a str,
    tests_run: usize,
    classes_spared: usize,
    tests: Vec<TestJson<'a>>,
    groups: Vec<GroupJson<'a>>,
    applied: Vec<String>,
    notes: &'a [String],
    cut_short: bool,
}

#[derive(Serialize)]
struct TestJson<'a> {
    id: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    module: Option<&'a str>,
    outcome: Outcome,
    reason: &'a str,
    done: bool,
    place: Option<PlaceJson>,
    failure: &'a str,
    stack: Vec<FrameJson<'a>>,
    changes: Vec<ChangeJson<'a>>,
    candidates: Vec<CandidateJson<'a>>,
    groups: &'a [usize],
    #[serde(skip_serializing_if = "Option::is_none")]
    faults: Option<Value>,
}

#[derive(Serialize)]
struct GroupJson<'a> {
    kind: GroupKind,
    title: &'a str,
    tests: &'a [usize],
    ranking: Option<&'a str>,
    choice: Option<&'a str>,
    requires: &'a [usize],
    taken: Option<usize>,
    behaviour: Vec<Value>,
    warnings: &'a [String],
    changes: Vec<ChangeJson<'a>>,
    candidates: Vec<CandidateJson<'a>>,
}

#[derive(Serialize)]
struct CandidateJson<'a> {
    summary: &'a str,
    intent: f64,
    diff: String,
}

#[derive(Serialize)]
struct PlaceJson {
    file: String,
    line: u32,
}

#[derive(Serialize)]
struct FrameJson<'a> {
    class: &'a str,
    method: &'a str,
    line: Option<u32>,
    place: Option<PlaceJson>,
}

#[derive(Serialize)]
struct ChangeJson<'a> {
    place: PlaceJson,
    removed: &'a [String],
    added: &'a [String],
}

pub fn json(report: &Report) -> Result<String, PatchError> {
    let Report { repairs, base, delivery } = report;
    let tests = repairs.tests.iter().map(|entry| test(report, entry));
    let groups =
        repairs.groups.iter().enumerate().map(|(index, entry)| group(report, index, entry));
    Ok(pretty(&ReportJson {
        schema: SCHEMA,
        base,
        tests_run: repairs.tests_run,
        classes_spared: repairs.classes_spared,
        tests: tests.collect::<Result<_, _>>()?,
        groups: groups.collect::<Result<_, _>>()?,
        applied: delivery.applied.iter().map(|file| slashed(file)).collect(),
        notes: &repairs.notes,
        cut_short: repairs.cut_short,
    }))
}

pub(crate) fn pretty(document: &impl Serialize) -> String {
    serde_json::to_string_pretty(document).expect("reports hold only strings, numbers and lists")
        + "\n"
}

fn test<'a>(report: &Report, test: &'a BrokenTest) -> Result<TestJson<'a>, PatchError> {
    Ok(TestJson {
        id: &test.id,
        module: test.module.as_deref(),
        outcome: test.outcome,
        reason: &test.reason,
        done: report.is_done(test),
        place: test.place.as_ref().map(place),
        failure: &test.failure,
        stack: test.stack.iter().map(frame).collect(),
        changes: test.changes.iter().map(change).collect(),
        candidates: candidates(report, &test.candidates)?,
        groups: &test.groups,
        faults: test.faults.as_ref().map(score),
    })
}

fn group<'a>(report: &Report, index: usize, group: &'a Group) -> Result<GroupJson<'a>, PatchError> {
    Ok(GroupJson {
        kind: group.kind,
        title: &group.title,
        tests: &group.tests,
        ranking: group.ranking.as_deref(),
        choice: group.choice.as_deref(),
        requires: &group.requires,
        taken: report.delivery.candidate_of(index),
        behaviour: group.behaviour.iter().map(behaviour).collect(),
        warnings: &group.warnings,
        changes: group.changes.iter().map(change).collect(),
        candidates: candidates(report, &group.candidates)?,
    })
}

fn candidates<'a>(
    report: &Report,
    candidates: &'a [Candidate],
) -> Result<Vec<CandidateJson<'a>>, PatchError> {
    let convert = |candidate: &'a Candidate| {
        Ok(CandidateJson {
            summary: &candidate.summary,
            // Products of weights would otherwise print as 0.8549999999999999.
            intent: (candidate.intent * 1000.0).round() / 1000.0,
            diff: unified_text(&report.repairs.sources.apply(&candidate.patch)?),
        })
    };
    candidates.iter().map(convert).collect()
}

fn behaviour(Behaviour { method, call, subject, was, now }: &Behaviour) -> Value {
    json!({"method": method, "call": call, "subject": subject, "was": was, "now": now})
}

fn score(Score { tried, caught_before, still_caught, lost }: &Score) -> Value {
    let lost = lost.as_ref().map(fault);
    json!({"tried": tried, "caught_before": caught_before, "still_caught": still_caught, "lost": lost})
}

pub(crate) fn fault(it: &SmallFault) -> Value {
    json!({"place": place(&it.place), "code": it.code, "change": it.change, "reached": it.is_reached})
}

fn place(place: &Place) -> PlaceJson {
    PlaceJson { file: slashed(&place.file), line: place.line }
}

fn frame(line: &StackLine) -> FrameJson<'_> {
    let frame = &line.frame;
    let place = line.place.as_ref().map(place);
    FrameJson { class: &frame.class, method: &frame.method, line: frame.line, place }
}

fn change(change: &MainChange) -> ChangeJson<'_> {
    ChangeJson { place: place(&change.place), removed: &change.removed, added: &change.added }
}
