//! Asks every kind of finding of every method.

use super::{constants, contracts, coverage, nulls};
use crate::assemble::Impact;
use crate::code::{Outline, Outlines, RoutineId};
use crate::lab::Setup;
use crate::observe::Usage;
use crate::result::{Kind, SmallFault};
use crate::sides::Rev;

pub struct Found {
    pub kind: Kind,
    pub method: RoutineId,
    pub line: Option<u32>,
    pub message: String,
    pub test: Option<String>,
    pub code: Vec<String>,
    pub fault: Option<SmallFault>,
}

impl Found {
    pub fn new(kind: Kind, method: RoutineId, line: Option<u32>, message: String) -> Self {
        Self { kind, method, line, message, test: None, code: Vec::new(), fault: None }
    }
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
        let is_in_focus = impact.is_in_focus(id);
        let is_counted = !subject.usage.has_gaps && !impact.lab.spared.enter(catalog, id);
        let is_concerned =
            is_in_focus || impact.invariants.contains_key(&id) || impact.comparison.has_changed(id);
        if is_concerned
            && subject.usage.calls > 0
            && is_counted
            && subject.outline().is_some_and(|it| it.is_written())
        {
            found.extend(constants::constant_results(&subject, is_in_focus));
            found.extend(nulls::untested_nulls(&subject, is_in_focus));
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

    /// On the old side, under its own tests.
    pub fn old_usage(&self) -> Usage {
        self.impact.survey.usage(Setup { source: Rev::Old, tests: Rev::Old }, self.id)
    }

    pub fn found(&self, kind: Kind, message: String, test: Option<String>) -> Found {
        let line = self.outline().map(|it| *it.place.lines.start());
        Found { test, ..Found::new(kind, self.id, line, message) }
    }
}

pub(super) fn calls(count: u64) -> String {
    if count == 1 { "its only call".to_owned() } else { format!("all {count} calls") }
}
