//! The generator's report for programs. Fields are added, never renamed or removed.

use mendel_generate::result::{
    Generated, SetApart, Suspicion, SuspicionKind, Uncovered, method_id,
};
use mendel_project::slashed;
use serde_json::{Value, json};

use super::facts::Generation;
use crate::explanation::json::obstacle;
use crate::json::{SCHEMA, pretty};

impl Generation<'_> {
    pub fn json(&self) -> String {
        pretty(&self.document())
    }

    pub(crate) fn document(&self) -> Value {
        let classes = Vec::from_iter(self.classes.iter().map(|class| self.class_json(class)));
        let obstacles = self.classes.iter().flat_map(|class| {
            class.explanation.obstacles.iter().map(move |it| obstacle(class, it))
        });
        json!({ "schema": SCHEMA, "classes": classes, "obstacles": obstacles.collect::<Value>() })
    }

    fn class_json(&self, class: &Generated) -> Value {
        let file = class.file.as_ref();
        let uncovered = class.uncovered.iter().map(|branch| branch_json(class, branch));
        json!({
            "class": class.class,
            "module": class.module,
            "file": file.map(|file| self.paths.in_project(&file.path)),
            "tests": file.map_or(&[][..], |file| &file.tests),
            "branches": {
                "total": class.branches.total,
                "covered_before": class.branches.covered_before,
                "covered": class.branches.covered,
            },
            "faults": { "reached": class.faults_reached, "caught": class.faults_caught },
            "uncovered": Vec::from_iter(uncovered),
            "suspicions": Vec::from_iter(class.suspicions.iter().map(|it| suspicion(class, it))),
            "help": help_json(class),
            "refused": class.refused,
            "discarded": class.discarded,
            "cut_short": class.was_cut_short,
        })
    }
}

pub(crate) fn help_json(class: &Generated) -> Value {
    let branch = |it: &SetApart| {
        let file = class.source.as_deref().map(slashed);
        json!({ "file": file, "line": it.line, "method": method_id(&it.method), "reason": it.reason })
    };
    json!({
        "infeasible": Vec::from_iter(class.help.infeasible.iter().map(branch)),
        "stubbed": Vec::from_iter(class.help.stubbed.iter().map(branch)),
        "problems": class.help.problems,
    })
}

fn branch_json(class: &Generated, branch: &Uncovered) -> Value {
    let file = class.source.as_deref().map(slashed);
    json!({
        "file": file,
        "line": branch.line,
        "method": method_id(&branch.method),
        "frontier": branch.is_on_frontier,
        "closest": branch.closest,
    })
}

fn suspicion(class: &Generated, suspicion: &Suspicion) -> Value {
    json!({
        "kind": match suspicion.kind {
            SuspicionKind::BrokenEquals => "broken-equals",
            SuspicionKind::Crash => "crash",
            SuspicionKind::CrashOnNull => "crash-on-null",
        },
        "method": method_id(&suspicion.method),
        "what": suspicion.what,
        "file": class.source.as_deref().map(slashed),
        "line": suspicion.line,
        "code": suspicion.code,
    })
}
