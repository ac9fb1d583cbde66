//! `Arrays`, `System.arraycopy`, `clone`, and arrays through reflection.

use std::ops::Range;

use super::State;
use super::elements::LONGEST_RUN;
use super::model::Model;
use super::signature::parts;
use crate::call::Modelled;
use crate::expr::Expr;
use crate::memory::{ObjectId, Shadow};

pub fn statics(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    let result = match (parts(method).0, operands) {
        ("equals" | "deepEquals", &[a, b]) if m.is_null(a)? || m.is_null(b)? => m.equal(a, b)?,
        ("equals", &[a, b]) => {
            let (a, b) = (m.elements(a)?, m.elements(b)?);
            m.all_equal(&a, &b, Model::equal)?
        }
        ("deepEquals", &[a, b]) => m.deeply_equal(a, b)?,
        ("toString", &[array]) => m.print_array(array)?,
        ("hashCode", &[array]) => {
            let (items, kind) = (m.elements(array)?, m.element_kind(array)?);
            m.hash_all(&items, &kind)?
        }
        ("stream", _) => return super::collections::streams::factory(m, method, operands),
        ("binarySearch", &[array, key]) => return binary_search(m, array, key),
        ("asList", &[array]) => {
            let id = m.open(array)?;
            return m.makes(State::ArrayView(id));
        }
        (name, _) => return write(m, name, operands),
    };
    m.gives(result)
}

/// Takes the steps that the JDK takes, with a guard for each.
fn binary_search(m: &mut Model, array: Shadow, key: Shadow) -> Option<Modelled> {
    let (items, key) = (m.elements(array)?, m.content(key)?);
    let mut left = 0..items.len();
    while !left.is_empty() {
        let middle = (left.start + left.end - 1) / 2;
        let item = m.content(items[middle])?;
        if holds!(m, Eq(Compare(item, key), 0)) {
            return m.counts(middle);
        }
        left = if holds!(m, Lt(Compare(item, key), 0)) {
            middle + 1..left.end
        } else {
            left.start..middle
        };
    }
    m.counts(-1 - left.start as i32)
}

fn write(m: &mut Model, name: &str, operands: &[Shadow]) -> Option<Modelled> {
    match (name, operands) {
        ("arraycopy", &[source, from, target, to, count]) => {
            let (from, to, count) = (m.content(from)?, m.content(to)?, m.content(count)?);
            let (from_end, to_end) = (term!(m, Add(from, count)), term!(m, Add(to, count)));
            let (from, to) = (m.range_in(source, from, from_end)?, m.range_in(target, to, to_end)?);
            copy(m, source, from, target.concrete.as_object()?, to.start)?;
        }
        ("copyOf", &[source, length, ..]) => {
            let (begin, end) = (term!(m, 0), m.content(length)?);
            copy_to_result(m, source, begin, end)?;
        }
        ("copyOfRange", &[source, begin, end, ..]) => {
            let (begin, end) = (m.content(begin)?, m.content(end)?);
            copy_to_result(m, source, begin, end)?;
        }
        ("fill", &[array, ref range @ .., value]) => {
            let (begin, end) = match *range {
                [begin, end] => (m.content(begin)?, m.content(end)?),
                _ => (term!(m, 0), m.array_length(array)?),
            };
            let range = m.range_in(array, begin, end)?;
            m.store(array.concrete.as_object()?, range.start, range.map(|_| Some(value)));
        }
        ("sort", &[array]) => {
            let sorted = m.elements(array).and_then(|items| m.sorted(items))?;
            m.store(array.concrete.as_object()?, 0, sorted.into_iter().map(Some));
        }
        _ => return None,
    }
    m.done()
}

/// The methods of an array itself.
pub fn array(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    match (method, operands) {
        ("clone()", &[source]) => {
            let (begin, end) = (term!(m, 0), m.array_length(source)?);
            copy_to_result(m, source, begin, end)?;
            m.done()
        }
        ("equals(O)", &[this, other]) => m.equal(this, other).and_then(|equal| m.gives(equal)),
        _ => None,
    }
}

pub fn reflection(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    if let ("newInstance(OI)", &[class, length]) = (method, operands) {
        let id = m.result()?.as_object()?;
        m.memory.heap.set_zeroed(id);
        m.memory.heap.set_array_length(id, length);
        m.note(class.deps);
        return m.done();
    }
    let (&array, rest) = operands.split_first()?;
    let (length, id) = (m.array_length(array)?, array.concrete.as_object()?);
    let Some((&index, value)) = rest.split_first() else { return m.gives(length) };
    let index = m.content(index)?;
    require!(m, And(Le(0, index), Lt(index, length)));
    let index = m.pin_index(index)?;
    match (method, value) {
        ("get(OI)", []) => m.passes(m.memory.heap.last_stored(id, index)?),
        ("set(OIO)", &[value]) => {
            let value =
                if m.element_kind(array)?.len() == 1 { unboxed(m, array, value)? } else { value };
            m.store(id, index, [Some(value)]);
            m.done()
        }
        _ => None,
    }
}

/// A box as an element of a primitive array, unless it would have to be widened.
fn unboxed(m: &Model, array: Shadow, boxed: Shadow) -> Option<Shadow> {
    (super::values::primitive_of(m.class_of(boxed)?)? == m.element_kind(array)?).then_some(())?;
    let concrete = crate::memory::Concrete::of_primitive(&m.memory.heap.value(boxed.concrete)?)?;
    m.free_reference(boxed).is_none().then_some(Shadow { concrete, ..boxed })
}

fn copy_to_result(m: &mut Model, source: Shadow, begin: Expr, end: Expr) -> Option<()> {
    let available = m.array_length(source)?;
    require!(m, And(And(Le(0, begin), Le(begin, end)), Le(begin, available)));
    let (begin, end, available) = (m.pin_index(begin)?, m.pin_index(end)?, m.pin_index(available)?);
    let target = m.result()?.as_object()?;
    m.memory.heap.set_zeroed(target);
    copy(m, source, begin..end.min(available), target, 0)
}

fn copy(
    m: &mut Model,
    source: Shadow,
    range: Range<usize>,
    target: ObjectId,
    to: usize,
) -> Option<()> {
    (range.len() <= LONGEST_RUN).then_some(())?;
    let source = source.concrete.as_object()?;
    let heap = &m.memory.heap;
    let values: Vec<_> = range.clone().map(|index| heap.element(source, index)).collect();
    if values.contains(&None) {
        // What replay cannot vouch for may still be what it last saw there.
        let doubtful: Vec<_> = range.filter_map(|index| heap.last_stored(source, index)).collect();
        doubtful.iter().all(|element| element.expr.is_none()).then_some(())?;
        let deps = m.memory.deps_of(&doubtful);
        m.memory.add_taint(target, deps);
        m.memory.add_taint(target, m.read);
    }
    m.store(target, to, values);
    Some(())
}

impl Model<'_> {
    /// `Objects.deepEquals`.
    pub fn deeply_equal(&mut self, a: Shadow, b: Shadow) -> Option<Expr> {
        let is_object = |kind: &String| kind.len() > 1;
        match self.element_kind(a).zip(self.element_kind(b)) {
            Some((x, y)) if x == y || is_object(&x) && is_object(&y) => {
                let (a, b) = (self.elements(a)?, self.elements(b)?);
                self.nested(|m| m.all_equal(&a, &b, Self::deeply_equal))
            }
            _ => self.equal(a, b),
        }
    }
}
