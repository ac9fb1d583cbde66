//! A class was renamed, moved, folded into another, or removed.

use mendel_java::api::{ApiDiff, Match};
use mendel_java::syntax::Node;
use mendel_java::value_ops::{package_of, simple_name};

use crate::calls::change::Change;
use crate::calls::fix::{Fix, Footing, How};

pub fn fixes(diff: &ApiDiff, change: &Change, sites: &[Node]) -> Vec<Fix> {
    let old = change.class();
    let is_idle = |site: &Node| site.role() == "qualifiedIdentifier";
    let matches = if sites.iter().all(is_idle) { Vec::new() } else { diff.class_matches(old) };
    let Some(best) = matches.first().map(|best| best.score) else {
        let summary = format!("{change} is gone, and its import is no longer needed");
        return vec![Fix::new(How::Class(None), Footing::Certain, summary, "nothing uses it")];
    };
    let fix = |found: Match<String>| {
        let (footing, evidence) = match (found.has_same_code, found.is_clear()) {
            (true, true) => (Footing::Certain, "it has the old class's code"),
            (false, true) => (Footing::Clear, "it has most of the old class's members and code"),
            (true, false) => (Footing::Loose, "it is somewhat like the old class"),
            (false, false) => (Footing::Searched, "it has taken over the old class's code"),
        };
        let summary = became(old, &found.element);
        Fix::new(How::Class(Some(found.element)), footing, summary, evidence)
            .costing(best - found.score)
    };
    matches.into_iter().map(fix).collect()
}

fn became(old: &str, new: &str) -> String {
    if package_of(old) == package_of(new) && !old.contains('$') && !new.contains('$') {
        format!("{} is now {}", simple_name(old), simple_name(new))
    } else {
        format!("{old} is now {new}").replace('$', ".")
    }
}
