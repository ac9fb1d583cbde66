//! What the page shows, already in words. `page/model.js` has the same shapes as types.

use mendel_project::slashed;
use mendel_review::result::{
    Contrast, Difference, Finding, InvariantChange, Method, Point, PointDiff, VerdictChange, View,
};
use serde_json::{Value, json};

use super::listing::Listings;
use crate::emphasis::{self, Line};
use crate::review::report::{Report, declaration};
use crate::review::wording::{
    code_lead, edit_name, evidence, has_counterexamples, point_title, range, tally, verdict_words,
    view_words,
};
use crate::wording::{short_test_name, visible};

pub(super) fn data(report: &Report) -> Value {
    let review = report.review;
    let mut listings = Listings::new(&review.files);
    let views = View::ALL.map(|view| {
        let words = view_words(view);
        json!({"name": view.name(), "title": words.title, "sides": words.sides})
    });
    let mut data = json!({
        "range": range(report),
        "tally": tally(report),
        "views": views,
        "findings": report.findings().map(|(entry, _)| finding(entry)).collect::<Value>(),
        "verdicts": review.verdicts.iter().map(verdict).collect::<Value>(),
        "notes": review.notes,
    });
    data["methods"] = review.methods.iter().map(|entry| method(entry, &mut listings)).collect();
    make_visible(&mut data);
    data
}

/// Done for the whole at once, so that no field can be forgotten.
fn make_visible(value: &mut Value) {
    match value {
        Value::String(text) => *text = visible(text),
        Value::Array(items) => items.iter_mut().for_each(make_visible),
        Value::Object(fields) => fields.values_mut().for_each(make_visible),
        _ => {}
    }
}

fn finding(Finding { kind, method, line, message, test, code, fault }: &Finding) -> Value {
    let fault = fault.as_ref().map(crate::wording::lost_fault);
    let listing = (!code.is_empty()).then(|| [code_lead(*kind).to_owned(), code.join("\n")]);
    let test = test.as_deref().map(short_test_name);
    json!({"kind": kind.name(), "method": method, "line": line, "message": message, "test": test, "fault": fault, "listing": listing})
}

fn verdict(verdict: &VerdictChange) -> Value {
    let test = short_test_name(&verdict.test);
    json!({"test": test, "words": verdict_words(verdict), "failure": verdict.failure})
}

fn method<'a>(method: &'a Method, listings: &mut Listings<'a>) -> Value {
    let points = |view| method.invariants.get(&view).into_iter().flatten().map(point).collect();
    let neighbours = &method.neighbours;
    json!({
        "id": method.id,
        "label": method.label,
        "module": method.module,
        "isTest": method.is_test,
        "edit": edit_name(method.edit),
        "place": declaration(method).map(|(file, line)| format!("{}:{line}", slashed(file))),
        "differences": method.differences.iter().map(difference).collect::<Value>(),
        "invariants": View::ALL.map::<_, Value>(points),
        "callers": neighbours.callers,
        "callees": neighbours.callees,
        "before": neighbours.before,
        "after": neighbours.after,
        "omitted": neighbours.omitted,
        "rows": listings.rows(method),
    })
}

fn difference(Difference { test, call, state, outcomes, inputs }: &Difference) -> Value {
    let contrast = |Contrast { subject, was, now }: &Contrast| {
        let [was, now] = pair(Some(was), Some(now));
        json!({"subject": subject, "was": was, "now": now})
    };
    json!({
        "test": short_test_name(test),
        "call": call,
        "state": state,
        "outcomes": outcomes.iter().map(contrast).collect::<Value>(),
        "inputs": inputs.iter().map(contrast).collect::<Value>(),
    })
}

fn point(diff: &PointDiff) -> Value {
    let (old_line, new_line) = match diff.point {
        Point::Exit { old_line, new_line } => (old_line, new_line),
        _ => (None, None),
    };
    json!({
        "title": point_title(diff.point),
        "evidence": evidence(diff),
        "witnessLead": if has_counterexamples(diff) { "Counterexample in" } else { "Reached in" },
        "oldLine": old_line,
        "newLine": new_line,
        "changes": diff.changes.iter().map(change).collect::<Value>(),
    })
}

fn change(InvariantChange { was, now, witness }: &InvariantChange) -> Value {
    let [was, now] = pair(was.as_deref(), now.as_deref());
    let (test, side) = (short_test_name(&witness.test), u8::from(witness.is_after));
    json!({"was": was, "now": now, "witness": {"test": test, "side": side, "values": witness.values}})
}

/// Each text as spans, with the words marked that the other lacks.
fn pair(was: Option<&str>, now: Option<&str>) -> [Option<Value>; 2] {
    let [was, now] = [was, now].map(|text| text.map(visible));
    let (old, new) = emphasis::compare(was.as_deref().as_slice(), now.as_deref().as_slice());
    let spans = |line: Line| {
        let pieces = line.into_iter().filter(|piece| !piece.text.is_empty());
        pieces
            .map(|piece| json!([piece.text, if piece.changed { "changed" } else { "" }]))
            .collect()
    };
    [old, new].map(|lines| lines.into_iter().next().map(spans))
}
