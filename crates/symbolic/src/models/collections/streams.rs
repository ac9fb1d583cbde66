//! Sequential streams. A stream keeps its source's elements, so that the functions which it calls
//! get their shadows. Its end is followed by going through those calls again, in their order.

use super::{Aspect, factories, iterators};
use crate::call::{Callback, Modelled};
use crate::expr::Op;
use crate::memory::{Concrete, Shadow};
use crate::models::State;
use crate::models::model::Model;
use crate::models::signature::parts;
use crate::models::text::Joiner;

#[derive(Clone, Debug)]
pub struct Stream {
    /// The source's elements, and then the arguments of any step that is not followed.
    pub held: Vec<Shadow>,
    /// `None` after such a step, or if the source's order is unknown.
    stages: Option<Vec<Stage>>,
}

#[derive(Clone, Copy, Debug)]
enum Stage {
    Map,
    Filter,
}

pub fn of_collection(m: &mut Model, collection: Shadow) -> Option<Modelled> {
    let (id, aspect) = m.backing(collection)?;
    (aspect != Aspect::Entries).then_some(())?;
    iterators::keep_order(m, id)?;
    let (held, stages) = match m.copy_of(collection, Model::items) {
        Some(items) => (items, Some(Vec::new())),
        None => (m.copy_of(collection, Model::members)?, None),
    };
    m.makes(State::Stream(Stream { held, stages }))
}

/// `Stream.of`, `Arrays.stream`, `StreamSupport.stream` and the methods of `Collectors`.
pub fn factory(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    let held = match (parts(method), operands) {
        (("of" | "stream", kinds), &[array]) if kinds.starts_with('[') => {
            m.copy_of(array, Model::elements)?
        }
        (("of" | "empty", _), _) => operands.to_vec(),
        (("stream", "OZ"), &[spliterator, is_parallel]) => {
            (m.content(is_parallel).and_then(|flag| m.pin_index(flag))? == 0).then_some(())?;
            return stream_in(m, spliterator).and_then(|it| m.makes(State::Stream(it)));
        }
        (("joining", _), _) => {
            return m.makes(State::Joiner(Joiner { frame: operands.to_vec(), items: Vec::new() }));
        }
        (("toList" | "toSet" | "toUnmodifiableList" | "toUnmodifiableSet", _), []) => {
            return m.makes(State::Gatherer);
        }
        _ => return None,
    };
    m.makes(State::Stream(Stream { held, stages: Some(Vec::new()) }))
}

pub fn stream(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    let (&this, rest) = operands.split_first()?;
    let (mut stream, name) = (stream_in(m, this)?, parts(method).0);
    let stage = match name {
        "map" | "mapToObj" | "mapToInt" | "mapToLong" | "mapToDouble" => Stage::Map,
        "filter" => Stage::Filter,
        "sorted" | "distinct" | "limit" | "skip" | "peek" | "boxed" | "flatMap" => {
            stream.held.extend(rest);
            return m.makes(State::Stream(Stream { stages: None, ..stream }));
        }
        _ => return finish(m, name, stream, rest),
    };
    stream.stages.iter_mut().for_each(|stages| stages.push(stage));
    m.makes(State::Stream(stream))
}

fn stream_in(m: &mut Model, reference: Shadow) -> Option<Stream> {
    let id = m.open(reference)?;
    if let State::Stream(stream) = m.state(id)? { Some(stream.clone()) } else { None }
}

fn finish(m: &mut Model, name: &str, stream: Stream, args: &[Shadow]) -> Option<Modelled> {
    let (stages, mut calls) = (stream.stages?, m.callbacks.iter());
    let mut items = Vec::new();
    for source in stream.held {
        let Some(item) = pass(m, &stages, source, &mut calls)? else { continue };
        items.push(item);
        let is_last = match name {
            "forEach" | "forEachOrdered" => next_call(m, &mut calls, item).map(|_| false)?,
            "anyMatch" | "noneMatch" => accepts(m, &mut calls, item)?,
            "allMatch" => !accepts(m, &mut calls, item)?,
            _ => name == "findFirst",
        };
        if is_last {
            break;
        }
    }
    calls.next().is_none().then_some(())?;
    match (name, args) {
        ("forEach" | "forEachOrdered" | "anyMatch" | "noneMatch" | "allMatch", _) => m.done(),
        ("findFirst", []) => m.makes(State::Cell(items.pop().unwrap_or(Concrete::Null.into()))),
        ("count", []) => m.passes(Concrete::Long(items.len() as i64).into()),
        ("toList", []) => factories::holding(m, items),
        ("toArray", []) => m.fill_result(items),
        ("collect", &[collector]) => collect(m, collector, items),
        ("sum", []) => {
            let zero = m
                .memory
                .heap
                .value(m.result()?)
                .map(|sum| sum.sort())
                .filter(|it| it.is_integer())?;
            let zero = m.memory.exprs.number(zero, 0)?;
            let sum = items
                .into_iter()
                .try_fold(zero, |sum, it| m.content(it).and_then(|it| m.op(Op::Add, &[sum, it])))?;
            m.gives(sum)
        }
        _ => None,
    }
}

fn collect(m: &mut Model, collector: Shadow, items: Vec<Shadow>) -> Option<Modelled> {
    let id = m.open(collector)?;
    match m.state(id)? {
        State::Gatherer => factories::holding(m, items),
        State::Joiner(Joiner { frame, .. }) => {
            let joiner = Joiner { frame: frame.clone(), items };
            m.print_joiner(&joiner).and_then(|text| m.gives(text))
        }
        _ => None,
    }
}

type Calls<'a> = std::slice::Iter<'a, Callback>;

/// What the stages make of one element, unless a filter drops it.
fn pass(
    m: &mut Model,
    stages: &[Stage],
    mut item: Shadow,
    calls: &mut Calls,
) -> Option<Option<Shadow>> {
    for stage in stages {
        match stage {
            Stage::Map => item = next_call(m, calls, item)?.result?,
            Stage::Filter if accepts(m, calls, item)? => {}
            Stage::Filter => return Some(None),
        }
    }
    Some(Some(item))
}

/// The answer of a predicate, guarded.
pub fn accepts(m: &mut Model, calls: &mut Calls, item: Shadow) -> Option<bool> {
    let answer = next_call(m, calls, item)?.result?;
    Some(m.content(answer).and_then(|answer| m.pin_index(answer))? != 0)
}

/// A function without probes leaves no call, and then the model declines.
fn next_call<'a>(m: &Model, calls: &mut Calls<'a>, item: Shadow) -> Option<&'a Callback> {
    let call = calls.next()?;
    let given = *call.arguments.last()?;
    // A primitive that the JDK hands to a function has lost its expression.
    (m.memory.heap.stands_for(item.concrete, given.concrete) && !given.is_lost()).then_some(call)
}
