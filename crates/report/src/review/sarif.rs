//! The findings as SARIF 2.1.0, which code-scanning services show beside the changed lines.

use mendel_review::result::{Finding, Kind, Method};
use serde_json::{Value, json};

use super::report::{Report, spot_of};
use super::wording::{code_lead, kind_meaning};
use crate::sarif::{log, message, physical_location, rule};
use crate::wording::lost_fault;

pub fn sarif(report: &Report) -> String {
    let rules = Kind::ALL.map(|kind| rule(kind.name(), kind_meaning(kind), level(kind)));
    let results = report.findings().map(|(finding, method)| result(report, finding, method));
    log(&rules, report.review.notes.iter(), results)
}

/// Nothing is an error: a finding may well be what the author meant.
fn level(kind: Kind) -> &'static str {
    if kind <= Kind::UntestedChange { "warning" } else { "note" }
}

fn result(report: &Report, finding: &Finding, method: &Method) -> Value {
    let mut location =
        json!({"logicalLocations": [{"fullyQualifiedName": method.id, "kind": "function"}]});
    if let Some((file, line)) = spot_of(finding, method) {
        location["physicalLocation"] =
            physical_location(&report.path_in_repository.join(file), line);
    }
    let witness = finding.test.as_ref().map(|test| format!(" Seen in {test}.")).unwrap_or_default();
    let fault = finding.fault.iter().map(|it| format!(" {}", lost_fault(it)));
    let code = (!finding.code.is_empty())
        .then(|| format!(" {}\n{}", code_lead(finding.kind), finding.code.join("\n")));
    let witness = witness + &String::from_iter(fault.chain(code));
    json!({
        "ruleId": finding.kind.name(),
        "level": level(finding.kind),
        "message": message(&format!("{}: {}{witness}", method.label, finding.message)),
        "locations": [location],
    })
}
