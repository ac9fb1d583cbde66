//! The findings as SARIF 2.1.0, which code-scanning services show beside the changed lines.

use std::path::Path;

use mendel_review::result::{Finding, Kind, Method};
use serde_json::{Value, json};

use super::report::{Report, spot_of};
use super::wording::kind_meaning;
use crate::json::pretty;
use crate::wording::visible;

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";

pub fn sarif(report: &Report) -> String {
    let results = report.findings().map(|(finding, method)| result(report, finding, method));
    let notes = report.review.notes.iter();
    let notes = notes.map(|note| json!({"level": "note", "message": message(note)}));
    pretty(&json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "Mendel",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": Kind::ALL.map(rule),
            }},
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": notes.collect::<Value>(),
            }],
            "results": results.collect::<Value>(),
        }],
    }))
}

fn rule(kind: Kind) -> Value {
    json!({
        "id": kind.name(),
        "shortDescription": {"text": kind_meaning(kind)},
        "defaultConfiguration": {"level": level(kind)},
    })
}

/// Nothing is an error: a finding may well be what the author meant.
fn level(kind: Kind) -> &'static str {
    if kind <= Kind::UntestedChange { "warning" } else { "note" }
}

fn result(report: &Report, finding: &Finding, method: &Method) -> Value {
    let mut location =
        json!({"logicalLocations": [{"fullyQualifiedName": method.id, "kind": "function"}]});
    if let Some((file, line)) = spot_of(finding, method) {
        let uri = uri(&report.path_in_repository.join(file));
        location["physicalLocation"] = json!({
            "artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"},
            "region": {"startLine": line.max(1)},
        });
    }
    let witness = finding.test.as_ref().map(|test| format!(" Seen in {test}.")).unwrap_or_default();
    json!({
        "ruleId": finding.kind.name(),
        "level": level(finding.kind),
        "message": message(&format!("{}: {}{witness}", method.label, finding.message)),
        "locations": [location],
    })
}

/// Even a plain message has links in brackets and placeholders in braces (sections 3.11.5 and 6).
fn message(text: &str) -> Value {
    let mut plain = String::new();
    for character in visible(text).chars() {
        match character {
            '[' | ']' => plain.extend(['\\', character]),
            '{' | '}' => plain.extend([character, character]),
            _ => plain.push(character),
        }
    }
    json!({"text": plain})
}

fn uri(path: &Path) -> String {
    let encoded = |&byte: &u8| match byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    let parts = path.iter().filter(|part| *part != ".");
    let parts = parts.map(|part| part.as_encoded_bytes().iter().map(encoded).collect::<String>());
    parts.collect::<Vec<_>>().join("/")
}
