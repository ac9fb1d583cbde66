//! A pair of calls, told in the names that the source uses.

use mendel_java::names::simple_name;

use super::gaps::{Gap, Spot};
use super::verdict::Differing;
use crate::code::{Flow, RoutineId, added_parameters, parameter_name, static_state};
use crate::lab::Lab;
use crate::result::{Contrast, Difference};
use crate::stream::{Call, Step, Value};
use crate::test_key::TestKey;

const MOST_CONTRASTS: usize = 3;
const MOST_FIELDS: usize = 3;

pub(super) fn difference(lab: &Lab, test: &TestKey, found: &Differing) -> Difference {
    let Differing { id, pair, inputs, outputs, .. } = found;
    let contrasts = |gaps: &[Gap]| {
        let mut gaps = Vec::from_iter(gaps);
        gaps.sort_by_key(|gap| (gap.spot != Spot::Outcome, gap.path.len()));
        // A list whose elements moved says more as a whole than one by one.
        let mut contrasts = Vec::from_iter(
            gaps.into_iter()
                .take(4 * MOST_CONTRASTS)
                .map(|gap| contrast(lab, found, gap, outputs.contains(gap))),
        );
        contrasts.dedup();
        contrasts.truncate(MOST_CONTRASTS);
        contrasts
    };
    Difference {
        test: test.name(),
        call: call_text(lab, *id, pair.new),
        state: state(lab, *id, pair.new, inputs),
        outcomes: contrasts(outputs),
        inputs: contrasts(inputs),
    }
}

pub fn call_text(lab: &Lab, id: RoutineId, call: &Call) -> String {
    let (_, class, method) = lab.catalog.latest(id);
    let arguments = call.entry.iter().skip(1).take(lab.frame(id).parameters);
    let arguments = arguments.skip(added_parameters(&class.info, method));
    let arguments =
        Vec::from_iter(arguments.map(|slot| lab.speller().value(&slot.value()))).join(", ");
    match method.name.as_str() {
        "<init>" => format!("new {}({arguments})", simple_name(&class.info.name)),
        _ if lab.catalog.get(id).holder != id => format!("its lambda({arguments})"),
        name => format!("{name}({arguments})"),
    }
}

fn contrast(lab: &Lab, found: &Differing, gap: &Gap, is_at_exit: bool) -> Contrast {
    let whole = |call: &Call| match gap.spot {
        Spot::Outcome => Some(call.outcome.value()),
        Spot::Slot(slot) => {
            if is_at_exit { call.at_exit(slot) } else { call.entry.get(slot).copied() }
                .map(|it| it.value())
        }
    };
    let is_short_list = |value: &Value| {
        value.elements().is_some_and(|all| all.len() <= 8 && all.iter().all(Value::is_scalar))
    };
    let wholes = whole(found.pair.old).zip(whole(found.pair.new));
    let (path, (was, now)) = match (&gap.path[..], wholes) {
        ([Step::Index(_)], Some((old, new))) if is_short_list(&old) && is_short_list(&new) => {
            (&[][..], lab.speller().pair(&old, &new))
        }
        ([Step::Message], Some((old, new))) => (&[][..], lab.speller().pair(&old, &new)),
        (path, _) => (path, lab.speller().pair(&gap.was, &gap.now)),
    };
    Contrast { subject: lab.speller().path(&name_of(lab, found.id, gap.spot), path), was, now }
}

fn name_of(lab: &Lab, id: RoutineId, spot: Spot) -> String {
    match spot {
        Spot::Outcome => "result".to_owned(),
        Spot::Slot(0) => "this".to_owned(),
        Spot::Slot(slot) if slot <= lab.frame(id).parameters => {
            parameter_name(lab.catalog.latest(id).2, slot - 1)
        }
        Spot::Slot(slot) => field_at(lab, id, slot)
            .map_or_else(|| "?".to_owned(), |(owner, name)| format!("{owner}.{name}")),
    }
}

/// Its name, after `this` or the name of its class.
fn field_at<'a>(lab: &'a Lab, id: RoutineId, slot: usize) -> Option<(&'a str, &'a str)> {
    let ((rev, class, _), frame) = (lab.catalog.latest(id), lab.frame(id));
    let position = slot.checked_sub(1 + frame.parameters)?;
    let Some(position) = position.checked_sub(frame.statics) else {
        return Some((
            simple_name(&class.info.name),
            static_state(lab.catalog, id).get(position)?.0,
        ));
    };
    let layout = lab.layouts.of(rev, lab.catalog.programs[rev].position(&class.info.name)?);
    Some(("this", &layout.fields.get(position)?.name))
}

/// The fields that the method reads, apart from those that are contrasted anyway.
fn state(lab: &Lab, id: RoutineId, call: &Call, inputs: &[Gap]) -> Vec<String> {
    let flow = Flow::of(lab.catalog, id);
    let spell = |(slot, value): (usize, Value)| {
        let (owner, name) = field_at(lab, id, slot).filter(|(_, name)| flow.touches(name))?;
        let is_plain = value.is_scalar() || value.size().is_some() || value == Value::Null;
        let is_told = inputs.iter().any(|gap| gap.spot == Spot::Slot(slot));
        (is_plain && !is_told).then(|| format!("{owner}.{name} == {}", lab.speller().value(&value)))
    };
    call.entry
        .iter()
        .map(|slot| slot.value())
        .enumerate()
        .filter_map(spell)
        .take(MOST_FIELDS)
        .collect()
}
