//! Asks every kind of finding of every method.

use super::{constants, contracts, coverage, nulls};
use crate::assemble::Impact;
use crate::code::{Outline, Outlines, RoutineId};
use crate::lab::Setup;
use crate::observe::Usage;
use crate::result::Kind;
use crate::sides::Rev;

/// The probes of an unchanged method may rest after so many calls, and so miss a value.
const ALWAYS_COUNTED: u64 = 1 << 14;

pub struct Found {
    pub kind: Kind,
    pub method: RoutineId,
    pub line: Option<u32>,
    pub message: String,
    pub test: Option<String>,
}

/// A method of the new main code.
pub(super) struct Subject<'a> {
    pub impact: &'a Impact<'a>,
    pub outlines: &'a Outlines,
    pub id: RoutineId,
    /// Under the new tests.
    pub usage: Usage,
}

pub fn findings(impact: &Impact, outlines: &Outlines) -> Vec<Found> {
    let catalog = impact.lab.catalog;
    let mut found = coverage::untested_changes(impact, outlines);
    for id in catalog.main_methods().filter(|&id| catalog.version(id, Rev::New).is_some()) {
        let usage = impact.survey.usage(Setup { source: Rev::New, tests: Rev::New }, id);
        let subject = Subject { impact, outlines, id, usage };
        found.extend(
            new_exception(&subject).into_iter().chain(contracts::broken_contract(&subject)),
        );
        if impact.is_in_focus(id)
            && subject.usage.calls > 0
            && (subject.usage.calls <= ALWAYS_COUNTED || catalog.is_changed_main(id))
            && subject.outline().is_some_and(|it| it.is_written())
        {
            found.extend(
                constants::constant_results(&subject)
                    .into_iter()
                    .chain(nulls::untested_nulls(&subject)),
            );
        }
    }
    found
}

fn new_exception(subject: &Subject) -> Option<Found> {
    let it = subject.impact.comparison.new_exceptions.get(&subject.id)?;
    let before = match it.was.strip_prefix("throws ") {
        Some(exception) => format!("threw {exception}"),
        None if it.was == "returns" => "returned".to_owned(),
        None => format!("returned {}", it.was),
    };
    Some(subject.found(
        Kind::NewException,
        format!("{} now {}; it {before}.", it.call, it.now),
        Some(it.test.clone()),
    ))
}

impl Subject<'_> {
    pub fn outline(&self) -> Option<Outline> {
        self.outlines.of(self.impact.lab.catalog, self.id, Rev::New)
    }

    pub fn usage_on_old_source(&self, tests: Rev) -> Usage {
        self.impact.survey.usage(Setup { source: Rev::Old, tests }, self.id)
    }

    pub fn found(&self, kind: Kind, message: String, test: Option<String>) -> Found {
        Found {
            kind,
            method: self.id,
            line: self.outline().map(|it| *it.place.lines.start()),
            message,
            test,
        }
    }
}

pub(super) fn calls(count: u64) -> String {
    if count == 1 { "its only call".to_owned() } else { format!("all {count} calls") }
}
