//! Arguments that no test ever makes null.

use mendel_bytecode::descriptor;
use mendel_java::api::access::{PRIVATE, VARARGS};
use mendel_java::names::is_local;

use super::all::{Found, Subject, calls};
use crate::code::{added_parameters, parameter_name};
use crate::result::Kind;

/// Outside the focus, only an argument that used to be null in some test counts.
pub fn untested_nulls(subject: &Subject, is_in_focus: bool) -> Option<Found> {
    let (_, class, method) = subject.impact.lab.catalog.latest(subject.id);
    if method.access & PRIVATE != 0 || is_local(&class.info.name) {
        return None;
    }
    let mut parameters = descriptor::split(&method.descriptor).0;
    parameters.truncate(
        parameters.len().saturating_sub(usize::from(method.access & VARARGS != 0)).min(64),
    );
    let added = added_parameters(&class.info, method);
    let wanted = if is_in_focus { u64::MAX } else { subject.old_usage().null_arguments };
    let is_open = |&(position, kind): &(usize, &str)| {
        kind.len() > 1
            && (wanted & !subject.usage.null_arguments) >> position & 1 == 1
            && position >= added
    };
    let names = Vec::from_iter(
        parameters
            .into_iter()
            .enumerate()
            .filter(is_open)
            .map(|(at, _)| parameter_name(method, at)),
    );
    let names = match names.split_last()? {
        (only, []) => only.clone(),
        (last, others) => format!("{} or {last}", others.join(", ")),
    };
    let message = format!("No test passes null for {names}, in {}.", calls(subject.usage.calls));
    Some(subject.found(Kind::NullUntested, message, None))
}
