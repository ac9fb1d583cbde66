//! `Objects`, and the methods of any object that neither change it nor keep it.

use super::model::Model;
use super::signature::parts;
use crate::call::Modelled;
use crate::expr::Const;
use crate::memory::{Description, Shadow};

pub fn statics(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    let result = match (parts(method).0, operands) {
        ("equals", &[a, b]) => m.equal(a, b)?,
        ("deepEquals", &[a, b]) => m.deeply_equal(a, b)?,
        ("hashCode", &[value]) => m.hash(value, "O")?,
        ("hash", &[array]) => m.elements(array).and_then(|items| m.hash_all(&items, "O"))?,
        ("toString" | "requireNonNullElse", &[value, other]) if m.is_null(value)? => {
            return m.passes(other);
        }
        ("toString", &[value, ..]) => m.print(value, "O")?,
        (name @ ("isNull" | "nonNull"), &[value]) => {
            let reference = m.identity(value)?;
            m.note(value.deps);
            let is_null = term!(m, Eq(reference, { Const::NULL }));
            if name == "isNull" { is_null } else { term!(m, Not(is_null)) }
        }
        ("requireNonNull" | "requireNonNullElse" | "requireNonNullElseGet", &[value, ..]) => {
            let reference = m.identity(value)?;
            if method.starts_with("requireNonNull(") {
                require!(m, Not(Eq(reference, { Const::NULL })));
            }
            return (!m.is_null(value)?).then(|| m.passes(value))?;
        }
        ("checkIndex", &[index, length]) if method.ends_with("(II)") => {
            let (index, length) = (m.content(index)?, m.content(length)?);
            require!(m, And(Le(0, index), Lt(index, length)));
            index
        }
        ("valueOf", &[class, name]) => {
            m.note(class.deps);
            m.content(name).and_then(|name| m.pin(name))?;
            return m.done();
        }
        _ => return None,
    };
    m.gives(result)
}

/// `getClass`, and the methods of enum constants and classes.
pub fn any_object(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    let (&this, rest) = operands.split_first()?;
    m.free_reference(this).is_none().then_some(())?;
    m.note(this.deps);
    let description = m.memory.heap.description(this.concrete.as_object()?);
    match (description, method, rest) {
        (_, "getClass()", []) | (Description::Enum { .. }, "name()" | "ordinal()", []) => m.done(),
        (Description::Enum { .. } | Description::Class(_), "equals(O)", &[other]) => {
            m.equal(this, other).and_then(|equal| m.gives(equal))
        }
        (Description::Class(_), "cast(O)", &[value]) if m.free_reference(value).is_none() => {
            m.passes(value)
        }
        (Description::Class(_), "isInstance(O)", &[value]) if m.free_reference(value).is_none() => {
            m.note(value.deps);
            m.done()
        }
        _ => None,
    }
}
