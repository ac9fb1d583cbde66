//! Results that the code computes, and that the tests only ever see one value of.

use super::all::{Found, Subject, calls};
use crate::assemble::paired_exits;
use crate::result::{Edit, Kind};
use crate::sides::Rev;
use crate::stream::Value;

/// Outside the focus, only a result that has stopped varying counts.
pub fn constant_results(subject: &Subject, is_in_focus: bool) -> Vec<Found> {
    let lab = subject.impact.lab;
    let exits = paired_exits(lab.catalog, subject.outlines, subject.id);
    let exits =
        Vec::from_iter(exits.iter().filter_map(|pair| Some((pair.new?, pair.old.is_none()))));
    let is_boolean = |value: &Value| matches!(value, Value::Boolean(_));
    let edit = lab.catalog.get(subject.id).edit;

    let can_vary = exits.len() > 1 || exits.iter().any(|((_, exit), _)| !exit.is_literal);
    if let Some(only) = subject
        .usage
        .only_result()
        .filter(|it| can_vary && (it.first.is_scalar() || it.first == Value::Null))
    {
        let before = subject.old_usage();
        let throws_anew = subject.usage.has_thrown && !before.has_thrown;
        let used_to_vary =
            !throws_anew && !before.results.is_empty() && before.only_result().is_none();
        if (is_in_focus && is_boolean(&only.first)) || used_to_vary {
            let history = if used_to_vary { "; it used to vary" } else { "" };
            let message = format!(
                "It returns nothing but {} in {}{history}.",
                lab.speller().value(&only.first),
                if subject.usage.has_thrown {
                    "the calls that do not throw".to_owned()
                } else {
                    calls(subject.usage.calls)
                }
            );
            return vec![subject.found(Kind::ConstantResult, message, Some(only.test.name()))];
        }
    }
    let old = subject.outlines.of(lab.catalog, subject.id, Rev::Old);
    let changed_lines =
        subject.outline().map(|new| new.changed_lines(old.as_ref())).unwrap_or_default();
    let at_exit = |&((number, exit), is_new): &((u16, crate::code::Exit), bool)| {
        let only = subject
            .usage
            .results
            .get(&number)
            .filter(|it| !it.are_varied && !exit.is_literal && it.first.is_scalar())?;
        let is_edited = edit == Edit::Modified
            && (is_new || exit.line.is_some_and(|line| changed_lines.contains(&line)));
        let message = format!(
            "The return in line {} gives nothing but {} in the tests.",
            exit.line?,
            lab.speller().value(&only.first)
        );
        let found = subject.found(Kind::ConstantResult, message, Some(only.test.name()));
        (is_boolean(&only.first) || is_edited).then_some(Found { line: exit.line, ..found })
    };
    exits.iter().filter(|_| is_in_focus && exits.len() > 1).filter_map(at_exit).collect()
}
