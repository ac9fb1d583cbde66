//! Obstacles for programs. Fields are added, never renamed or removed.

use mendel_generate::obstacle::{Blocked, Candidate, Link, Obstacle, Place};
use mendel_generate::result::{Generated, method_id};
use mendel_project::slashed;
use serde_json::{Value, json};

use super::facts::Explanations;
use crate::generation::Generation;
use crate::json::pretty;

impl Explanations<'_> {
    /// That of `generate`, with what was pruned.
    pub fn json(&self) -> String {
        let mut report = Generation { classes: self.classes, paths: self.paths }.document();
        let candidates = self.classes.iter().flat_map(|it| &it.explanation.candidates);
        report["candidates"] = candidates.map(candidate).collect();
        pretty(&report)
    }
}

pub(crate) fn obstacle(class: &Generated, obstacle: &Obstacle) -> Value {
    let branch = |it: &Blocked| {
        json!({
            "file": class.source.as_deref().map(slashed),
            "line": it.line,
            "method": method_id(&it.method),
            "frontier": it.is_on_frontier,
        })
    };
    let link = |it: &Link| with_place(json!({ "what": it.what }), &it.place);
    let help = obstacle.advice.as_ref().map(|it| {
        json!({ "what": it.what, "file": slashed(&it.file), "code": it.code.join("\n") + "\n" })
    });
    json!({
        "kind": obstacle.kind.name(),
        "subject": obstacle.subject,
        "message": obstacle.message,
        "class": class.class,
        "module": class.module,
        "branches": obstacle.branches.iter().map(branch).collect::<Value>(),
        "chain": obstacle.chain.iter().map(link).collect::<Value>(),
        "help": help,
    })
}

fn candidate(it: &Candidate) -> Value {
    with_place(
        json!({ "kind": it.kind.name(), "subject": it.subject, "pruned": !it.is_blamed }),
        &it.place,
    )
}

fn with_place(mut entry: Value, place: &Place) -> Value {
    entry["class"] = json!(place.class);
    entry["file"] = json!(place.file.as_deref().map(slashed));
    entry["line"] = json!(place.line);
    entry
}
