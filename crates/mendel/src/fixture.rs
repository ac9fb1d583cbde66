//! Repairs built by hand for the unit tests: a call, an expectation,
//! a choice with two candidates, and an expectation that requires the choice.

use std::path::Path;

use mendel_java::edit::Edit;
use mendel_java::patch::Patch;
use mendel_java::source::SourceText;
use mendel_repair::result::{BrokenTest, Candidate, Group, GroupKind, Outcome, Repairs};

const FILE: &str = "CartTest.java";
const TEXT: &str = "cart.total();\nexpect(21);\nexpect(NoError);\nexpect(\"full\");\n";

pub fn candidate(from: &str, to: &str) -> Candidate {
    let start = TEXT.find(from).unwrap();
    let patch = Patch::of(Path::new(FILE), [Edit::replace(start..start + from.len(), to)]).unwrap();
    Candidate { summary: format!("{from} becomes {to}"), patch, intent: 1.0 }
}

pub fn repairs() -> Repairs {
    let choices = vec![candidate("NoError", "Refusal"), candidate("NoError", "Overflow")];
    let mut repairs = Repairs {
        tests: vec![
            test("adds", Outcome::Repaired, &[0, 1]),
            test("explains", Outcome::NeedsChoice, &[3]),
            test("refuses", Outcome::NeedsChoice, &[2]),
        ],
        groups: vec![
            Group { kind: GroupKind::Call, ..group(0, vec![candidate("total", "sum")]) },
            group(0, vec![candidate("21", "28")]),
            Group { choice: Some("It now throws.".into()), ..group(2, choices) },
            Group { requires: vec![2], ..group(1, vec![candidate("full", "too heavy")]) },
        ],
        ..Repairs::default()
    };
    repairs.sources.insert(FILE.into(), SourceText::decode(TEXT.as_bytes(), "UTF-8"));
    repairs
}

fn test(method: &str, outcome: Outcome, groups: &[usize]) -> BrokenTest {
    BrokenTest {
        faults: None,
        id: format!("shop.CartTest#{method}"),
        module: None,
        outcome,
        reason: String::new(),
        place: None,
        failure: String::new(),
        stack: Vec::new(),
        changes: Vec::new(),
        candidates: Vec::new(),
        groups: groups.to_vec(),
    }
}

fn group(test: usize, candidates: Vec<Candidate>) -> Group {
    Group {
        behaviour: Vec::new(),
        warnings: Vec::new(),
        kind: GroupKind::Expectation,
        title: candidates[0].summary.clone(),
        changes: Vec::new(),
        tests: vec![test],
        candidates,
        ranking: None,
        choice: None,
        requires: Vec::new(),
    }
}
