//! What replay asks of the models, and the choice of a model for a call.

use super::model::Model;
use super::signature::signature;
use super::{State, arrays, collections, holders, objects, text, values};
use crate::call::{Call, Callback, Modelled, Outcome};
use crate::expr::Const;
use crate::memory::{Heap, Memory, Shadow};

/// The model of a class: it gets the method's signature and the operands, the receiver first.
pub type Family = fn(&mut Model, &str, &[Shadow]) -> Option<Modelled>;

/// Follows a finished call. If it declines, its guards are dropped and the operands escape.
pub fn apply(call: &Call, memory: &mut Memory) -> Option<Modelled> {
    if values::is_concrete(call, &memory.heap) {
        return Some(Modelled { expr: None, deps: memory.deps_of(call.operands) });
    }
    let family = family_of(call, &memory.heap).filter(|_| !met_an_override(call, &memory.heap))?;
    let mut model = Model::of(call, memory);
    let answer = family(&mut model, &signature(call.callee), call.operands);
    match (call.outcome, model.broken) {
        (Outcome::Threw(exception), Some(_)) => {
            model.memory.add_taint(exception, model.read);
            model.done()
        }
        (Outcome::Threw(_), None) => None,
        _ if model.relies_on_state || model.has_guessed => {
            answer.filter(|answer| agrees_with_record(answer, &model))
        }
        // The model is wrong. Replay will report the guard that does not hold.
        (_, Some(requirement)) => {
            model.memory.guard(requirement);
            model.done()
        }
        _ => answer,
    }
}

/// The text that concatenation makes of `value`, whose declared type has this descriptor.
/// The expression may be a constant. `callbacks` holds any `toString` that had probes.
pub fn text_of(
    value: Shadow,
    descriptor: &str,
    callbacks: &[Callback],
    memory: &mut Memory,
) -> Option<Modelled> {
    let mut model = Model::new(memory, callbacks, Outcome::Void);
    // There is no record of this text alone to check a guess against.
    let text = model.print(value, descriptor).filter(|_| !model.has_guessed)?;
    model.gives(text)
}

fn family_of(call: &Call, heap: &Heap) -> Option<Family> {
    let (owner, name) = (call.callee.owner.as_str(), call.callee.name.as_str());
    if call.is_static {
        return values::family(owner).or_else(|| statics(owner));
    }
    if name == "<init>" {
        let families =
            [values::family, text::constructors, collections::constructors, holders::constructors];
        return families.into_iter().find_map(|family| family(owner));
    }
    let receiver = call.operands.first()?.concrete.as_object()?;
    let class = heap.class_name(receiver);
    match heap.state(receiver) {
        _ if name == "getClass" => Some(objects::any_object),
        Some(State::Buffer(_) | State::BufferOf(_)) => Some(text::builder),
        Some(State::Reader(_)) => Some(text::reader),
        Some(State::Joiner(_)) => Some(text::joiner),
        Some(State::Stream(_)) => Some(collections::streams::stream),
        Some(State::Cursor(_)) => Some(collections::iterator),
        Some(State::EntryOf(..) | State::Pair(..)) => Some(collections::entry),
        Some(State::Cell(_)) => Some(holders::cell),
        Some(State::Message(_)) => Some(holders::exception),
        Some(_) => Some(collections::collection),
        None if class.starts_with('[') => Some(arrays::array),
        None if heap.is_immutable(receiver) => values::family(class).or(Some(objects::any_object)),
        None => None,
    }
}

fn statics(owner: &str) -> Option<Family> {
    Some(match owner {
        "java.util.Objects" | "java.lang.Enum" => objects::statics,
        "java.util.Arrays" | "java.lang.System" => arrays::statics,
        "java.lang.reflect.Array" => arrays::reflection,
        "java.util.List" | "java.util.Set" | "java.util.Map" => collections::factory,
        _ if owner.starts_with("java.util.stream.") => collections::streams::factory,
        "java.util.Collections" => collections::utility,
        _ if owner.starts_with("java.util.Optional") => holders::optional,
        _ => return None,
    })
}

/// Whether the JDK called a subclass's own method of a modelled object, which may do anything.
fn met_an_override(call: &Call, heap: &Heap) -> bool {
    call.callbacks.iter().any(|callback| {
        let receiver = callback.arguments.first().and_then(|first| first.concrete.as_object());
        let is_method_of = |id| heap.is_instance(id, &callback.method.owner);
        receiver.is_some_and(|id| heap.state(id).is_some() && is_method_of(id))
    })
}

fn agrees_with_record(answer: &Modelled, model: &Model) -> bool {
    let recorded = model.result().and_then(|result| model.memory.heap.value(result));
    let expr = answer.expr.filter(|&expr| model.sort(expr) != crate::expr::Sort::Ref);
    expr.is_none_or(|expr| match model.value(expr) {
        Const::Bool(flag) => recorded == Some(Const::Int(flag.into())),
        value => recorded == Some(value),
    })
}
