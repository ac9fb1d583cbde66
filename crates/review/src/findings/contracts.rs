//! Objects that are equal and hash differently.

use super::all::{Found, Subject};
use crate::compare::call_text;
use crate::result::{Edit, Kind};
use crate::stream::Call;

/// A breach that the old side had too is told only if the change touched one of the two methods.
pub fn broken_contract(subject: &Subject) -> Option<Found> {
    let lab = subject.impact.lab;
    let (test, record) = subject.usage.broken_contract.as_ref()?;
    let class = &lab.catalog.latest(subject.id).1.info.name;
    let is_edited =
        lab.catalog.main_methods().filter(|&id| lab.catalog.get(id).edit != Edit::None).any(|id| {
            let (_, owner, method) = lab.catalog.latest(id);
            owner.info.name == *class && matches!(method.name.as_str(), "equals" | "hashCode")
        });
    if !is_edited && subject.old_usage().broken_contract.is_some() {
        return None;
    }
    let call = call_text(lab, subject.id, &Call::read(record)?);
    Some(subject.found(
        Kind::EqualsHashCode,
        format!("{call} is true, but the two objects have different hash codes."),
        Some(test.name()),
    ))
}
