//! Objects that hold one value: `Optional` and its kin, atomic variables, and exceptions.

use super::State;
use super::entry::Family;
use super::model::Model;
use super::signature::parts;
use crate::call::Modelled;
use crate::expr::{Const, Op};
use crate::memory::{Concrete, Shadow};

pub fn constructors(class: &str) -> Option<Family> {
    Some(match class.strip_prefix("java.")? {
        "lang.Object" => |_, _, _| Some(Modelled::default()),
        "math.MathContext" => |m, method, operands| match (method, operands) {
            ("<init>(IO)", &[_, digits, mode]) => m.makes(State::Pair(digits, mode)),
            _ => None,
        },
        atomic if atomic.starts_with("util.concurrent.atomic.") => new_atomic,
        name if ["Exception", "Error", "Throwable"].iter().any(|end| name.ends_with(end)) => {
            new_exception
        }
        _ => return None,
    })
}

fn new_atomic(m: &mut Model, _: &str, operands: &[Shadow]) -> Option<Modelled> {
    let zero = match m.class_of(*operands.first()?)?.rsplit('.').next()? {
        "AtomicBoolean" | "AtomicInteger" => Concrete::Int(0),
        "AtomicLong" => Concrete::Long(0),
        "AtomicReference" => Concrete::Null,
        _ => return None,
    };
    m.makes(State::Cell(operands.get(1).copied().unwrap_or(zero.into())))
}

fn new_exception(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    match (method, operands) {
        ("<init>(T)" | "<init>(O)", &[_, message]) if m.is_a(message, "java.lang.String") => {
            m.makes(State::Message(message))
        }
        ("<init>(TO)", &[this, message, cause]) if m.is_a(cause, "java.lang.Throwable") => {
            let deps = m.memory.deep_deps(&[cause]);
            m.memory.add_taint(this.concrete.as_object()?, deps);
            m.makes(State::Message(message))
        }
        _ => None,
    }
}

pub fn exception(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    let id = m.open(*operands.first()?)?;
    match (method, m.state(id)?) {
        ("getMessage()" | "getLocalizedMessage()", &State::Message(message)) => m.passes(message),
        _ => None,
    }
}

pub fn optional(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    let value = match (parts(method).0, operands) {
        ("of" | "ofNullable", &[value]) if !m.is_null(value)? => value,
        // The empty one is shared, so it must not keep what this null depends on.
        ("ofNullable" | "empty", _) => {
            operands.iter().for_each(|null| m.note(null.deps));
            Concrete::Null.into()
        }
        _ => return None,
    };
    m.makes(State::Cell(value))
}

pub fn cell(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    let (&this, rest) = operands.split_first()?;
    let value = m.cell(this)?;
    let is_empty = value.concrete == Concrete::Null;
    let result = match (parts(method).0, rest) {
        ("orElse", &[other]) if is_empty => return m.passes(other),
        ("get" | "getAsInt" | "getAsLong" | "getAsDouble" | "orElse" | "orElseThrow", _) => {
            return m.passes(value);
        }
        ("orElseGet", _) if !is_empty => return m.passes(value),
        ("orElseGet", _) => return m.passes(m.callbacks.last()?.result?),
        ("map" | "filter" | "flatMap", _) if is_empty => return m.done(),
        ("map", _) => {
            return m
                .callbacks
                .last()?
                .result
                .and_then(|mapped| optional(m, "ofNullable(O)", &[mapped]));
        }
        ("filter", _) => {
            let is_kept =
                m.content(m.callbacks.last()?.result?).and_then(|it| m.pin_index(it))? != 0;
            return if is_kept { m.done() } else { m.makes(State::Cell(Concrete::Null.into())) };
        }
        ("ifPresent", _) if is_empty || m.called_back(1) => return m.done(),
        ("isPresent", []) => return m.counts(!is_empty),
        ("isEmpty", []) => return m.counts(is_empty),
        ("equals", &[other]) => m.equal(this, other)?,
        ("toString", []) => m.print(this, "O")?,
        (name, []) if name.ends_with("Value") => {
            m.content(value).and_then(|x| m.number_value(name, x))?
        }
        (name, _) => return update(m, name, this, value, rest),
    };
    m.gives(result)
}

fn update(
    m: &mut Model,
    name: &str,
    this: Shadow,
    old: Shadow,
    rest: &[Shadow],
) -> Option<Modelled> {
    let new = match (name, rest) {
        ("set" | "lazySet" | "getAndSet", &[new]) => new,
        ("incrementAndGet" | "getAndIncrement", []) => sum(m, old, Concrete::Int(1).into())?,
        ("decrementAndGet" | "getAndDecrement", []) => sum(m, old, Concrete::Int(-1).into())?,
        ("addAndGet" | "getAndAdd", &[step]) => sum(m, old, step)?,
        _ => return None,
    };
    m.memory.heap.set_state(this.concrete.as_object()?, State::Cell(new));
    match name {
        "set" | "lazySet" => m.done(),
        _ => m.passes(if name.starts_with("getAnd") { old } else { new }),
    }
}

fn sum(m: &mut Model, a: Shadow, b: Shadow) -> Option<Shadow> {
    let (a, b) = (m.content(a)?, m.content(b)?);
    let b = m.op(Op::Convert(m.sort(a)), &[b])?;
    let sum = term!(m, Add(a, b));
    let value: Const = m.value(sum);
    Some(m.shadow(Concrete::of_primitive(&value)?, Some(sum)))
}

impl Model<'_> {
    /// What an `Optional` or an atomic variable holds.
    pub fn cell(&mut self, holder: Shadow) -> Option<Shadow> {
        let id = self.open(holder)?;
        if let State::Cell(value) = self.state(id)? { Some(*value) } else { None }
    }
}
