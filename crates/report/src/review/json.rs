//! The review for programs. Its fields are a contract, so they are spelled out here
//! and not derived from the engine's types. Methods are named by their ids.

use mendel_project::slashed;
use mendel_review::result::{
    Contrast, Difference, Finding, InvariantChange, Method, Place, Point, PointDiff, VerdictChange,
    Witness,
};
use serde_json::{Map, Value, json};

use super::report::{Report, spot_of};
use super::wording::edit_name;
use crate::json::{SCHEMA, fault, pretty};

pub fn json(report: &Report) -> String {
    let review = report.review;
    let methods = review.methods.iter().map(|entry| method(entry, &review.methods));
    pretty(&json!({
        "schema": SCHEMA,
        "base": report.base,
        "head": report.head,
        "tests_run": review.tests_run,
        "findings": report.findings().map(|(entry, of)| finding(entry, of)).collect::<Value>(),
        "tests_edited": review.tests_edited,
        "offers": each(&review.offers, |it| json!({"file": slashed(&it.path), "text": it.text})),
        "suppressed": review.suppressed,
        "verdicts": each(&review.verdicts, verdict),
        "methods": methods.collect::<Value>(),
        "notes": review.notes,
    }))
}

fn finding(finding: &Finding, method: &Method) -> Value {
    let place =
        spot_of(finding, method).map(|(file, line)| json!({"file": slashed(file), "line": line}));
    let fields = json!({
        "kind": finding.kind.name(),
        "method": method.id,
        "place": place,
        "message": finding.message,
        "test": finding.test,
        "code": finding.code,
        "fault": finding.fault.as_ref().map(fault),
    });
    with_module(fields, method)
}

fn verdict(verdict: &VerdictChange) -> Value {
    let VerdictChange { test, is_old_version, passes_now, failure } = verdict;
    json!({"test": test, "old_version": is_old_version, "passes_now": passes_now, "failure": failure})
}

fn method(method: &Method, all: &[Method]) -> Value {
    let ids = |positions: &[usize]| -> Value {
        positions.iter().filter_map(|&at| all.get(at)).map(|other| other.id.as_str()).collect()
    };
    let views = method.invariants.iter();
    let views = views.map(|(view, points)| (view.name().to_owned(), each(points, point)));
    let neighbours = &method.neighbours;
    let fields = json!({
        "id": method.id,
        "label": method.label,
        "test": method.is_test,
        "source_changed": method.source_changed(),
        "behaviour_changed": method.behaviour_changed(),
        "edit": edit_name(method.edit),
        "old_place": method.old_place.as_ref().map(place),
        "new_place": method.new_place.as_ref().map(place),
        "differences": each(&method.differences, difference),
        "invariants": views.collect::<Map<_, _>>(),
        "neighbours": {
            "callers": ids(&neighbours.callers),
            "callees": ids(&neighbours.callees),
            "before": ids(&neighbours.before),
            "after": ids(&neighbours.after),
            "omitted": neighbours.omitted,
        },
    });
    with_module(fields, method)
}

fn with_module(mut fields: Value, method: &Method) -> Value {
    if let Some(module) = &method.module {
        fields["module"] = json!(module);
    }
    fields
}

fn place(Place { file, lines }: &Place) -> Value {
    json!({"file": slashed(file), "line": lines.start(), "end_line": lines.end()})
}

fn difference(Difference { test, call, state, outcomes, inputs }: &Difference) -> Value {
    json!({
        "test": test,
        "call": call,
        "state": state,
        "outcomes": each(outcomes, contrast),
        "inputs": each(inputs, contrast),
    })
}

fn contrast(Contrast { subject, was, now }: &Contrast) -> Value {
    json!({"subject": subject, "was": was, "now": now})
}

fn point(diff: &PointDiff) -> Value {
    let (name, old_line, new_line) = match diff.point {
        Point::Entry => ("entry", None, None),
        Point::Exits => ("exits", None, None),
        Point::Exit { old_line, new_line } => ("exit", old_line, new_line),
        Point::Throw => ("throw", None, None),
    };
    json!({
        "point": name,
        "old_line": old_line,
        "new_line": new_line,
        "calls_before": diff.calls[0],
        "calls_after": diff.calls[1],
        "changes": each(&diff.changes, change),
    })
}

fn change(InvariantChange { was, now, witness }: &InvariantChange) -> Value {
    let Witness { test, is_after, values } = witness;
    let side = if *is_after { "after" } else { "before" };
    json!({"was": was, "now": now, "witness": {"test": test, "side": side, "values": values}})
}

fn each<T>(items: &[T], convert: fn(&T) -> Value) -> Value {
    items.iter().map(convert).collect()
}
