//! Which new parameter takes an old argument, as main code shows it: both are handed on to the
//! same place, or the callers pass the same value for both.

use mendel_java::api::{Api, ApiDiff};
use mendel_java::sequence::{Kind, Operation, Slot, Term};

const MOST_CALLERS: usize = 20;

/// For each old parameter, the position of the one new parameter that it goes to.
pub fn positions(diff: &ApiDiff, old: &Operation, new: &Operation) -> Vec<Option<usize>> {
    let (was, now) = (marks(diff.old, old), marks(diff.new, new));
    let position = |index: usize| {
        let meets = |a: &[String], b: &[String]| a.iter().any(|it| b.contains(it));
        let mut found = (0..now.len()).filter(|it| meets(&was[index], &now[*it]));
        let only = found.next().filter(|_| found.next().is_none())?;
        let is_mutual = was.iter().filter(|it| meets(it, &now[only])).count() == 1;
        (is_mutual && old.parameters[index].erased == new.parameters[only].erased).then_some(only)
    };
    (0..was.len()).map(position).collect()
}

/// For each parameter, the constructors' parameters that it goes to and what each caller passes.
fn marks(api: &Api, operation: &Operation) -> Vec<Vec<String>> {
    let mut marks = vec![Vec::new(); operation.parameters.len()];
    for step in &api.body(operation).steps {
        let Some(callee) = step.operation().filter(|it| it.kind == Kind::Constructor) else {
            continue;
        };
        for (position, argument) in step.arguments().iter().enumerate() {
            if let Some(Slot::Argument(index)) = argument.slot() {
                marks
                    .get_mut(*index)
                    .into_iter()
                    .for_each(|it| it.push(format!("{callee} {position}")));
            }
        }
    }
    for (class, method) in api.callers(operation).into_iter().take(MOST_CALLERS) {
        let (caller, steps) = (api.of_method(class, method), &api.body_of(class, method).steps);
        for call in steps.iter().filter(|it| it.operation().is_some_and(|it| **it == *operation)) {
            for (own, argument) in marks.iter_mut().zip(call.arguments()) {
                let value = description(argument, &caller);
                own.extend(value.map(|it| format!("{}.{} {it}", class.name, method.name)));
            }
        }
    }
    marks
}

/// `None` for a value that two unrelated arguments may well share.
fn description(argument: &Term, caller: &Operation) -> Option<String> {
    match argument {
        Term::Input(Slot::Argument(index), _) => {
            Some(caller.parameters.get(*index)?.name.clone()).filter(|it| !it.is_empty())
        }
        Term::Apply(operation, _) => Some(operation.to_string()),
        _ => None,
    }
}
