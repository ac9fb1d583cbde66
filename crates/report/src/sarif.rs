//! The parts of a SARIF 2.1.0 log, which code-scanning services show beside the source.

use std::path::Path;

use serde_json::{Value, json};

use crate::json::pretty;
use crate::wording::visible;

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";

pub(crate) fn log<'a>(
    rules: &[Value],
    notes: impl Iterator<Item = &'a String>,
    results: impl Iterator<Item = Value>,
) -> String {
    let notes = notes.map(|note| json!({"level": "note", "message": message(note)}));
    pretty(&json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "Mendel",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules,
            }},
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": notes.collect::<Value>(),
            }],
            "results": results.collect::<Value>(),
        }],
    }))
}

pub(crate) fn rule(id: &str, meaning: &str, level: &str) -> Value {
    json!({"id": id, "shortDescription": {"text": meaning}, "defaultConfiguration": {"level": level}})
}

/// `file` counts from the top of the repository.
pub(crate) fn physical_location(file: &Path, line: u32) -> Value {
    json!({
        "artifactLocation": {"uri": uri(file), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": line.max(1)},
    })
}

/// Even a plain message has links in brackets and placeholders in braces (sections 3.11.5 and 6).
pub(crate) fn message(text: &str) -> Value {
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
