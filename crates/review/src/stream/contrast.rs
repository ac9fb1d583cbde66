//! The places at which two values differ in what they mean, whatever classes of the JDK hold them.

use super::value::{ClassRef, Container, Value};

/// The way from a value to a part of it.
pub type Path = Vec<Step>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    /// A class's number, and a position among its fields.
    Field(u32, usize),
    Index(usize),
    /// What was folded into a digest.
    Rest,
    /// Of an exception.
    Message,
}

/// `minds_order` says whether a set or map that was ordered has to stay so: a caller sees the order
/// of a result, but not that of a field.
pub fn contrast<'a>(
    old: &'a Value,
    new: &'a Value,
    minds_order: bool,
) -> Vec<(Path, &'a Value, &'a Value)> {
    let mut found = Vec::new();
    descend(old, new, minds_order, &mut Path::new(), &mut found);
    found
}

fn descend<'a>(
    old: &'a Value,
    new: &'a Value,
    minds_order: bool,
    path: &mut Path,
    found: &mut Vec<(Path, &'a Value, &'a Value)>,
) {
    let mut parts: Vec<(Step, &Value, &Value)> = Vec::new();
    let has_same_rest = match (old, new) {
        _ if old == new => return,
        (
            Value::Object { class, fields, rest },
            Value::Object { class: new_class, fields: new_fields, rest: new_rest },
        ) if class.is_like(new_class) => {
            let number = if let ClassRef::Shared(number) = class { *number } else { 0 };
            let pairs = fields.iter().zip(new_fields).enumerate();
            parts.extend(pairs.map(|(at, (old, new))| (Step::Field(number, at), old, new)));
            rest == new_rest
        }
        (Value::Thrown(class, message), Value::Thrown(new_class, new_message))
            if class.is_like(new_class) =>
        {
            parts.push((Step::Message, message, new_message));
            true
        }
        (Value::Constant(class, name), Value::Constant(new_class, new_name))
            if class.is_like(new_class) && name == new_name =>
        {
            true
        }
        // A `StringBuffer` that became a `StringBuilder` says the same.
        (Value::Printed(_, text), Value::Printed(_, new_text))
            if text == new_text && is_buffer(old) && is_buffer(new) =>
        {
            true
        }
        (
            Value::Container { kind, size, items, rest },
            Value::Container { kind: new_kind, size: new_size, items: new_items, rest: new_rest },
        ) if size == new_size && kind.is_map() == new_kind.is_map() => {
            if kind.is_sequence() && new_kind.is_sequence() {
                let pairs = items.iter().zip(new_items).enumerate();
                parts.extend(pairs.map(|(at, (old, new))| (Step::Index(at), old, new)));
            } else if !have_same_items(*kind, items, new_items, minds_order && !kind.is_hashed()) {
                return found.push((path.clone(), old, new));
            }
            rest == new_rest || kind.is_sequence() != new_kind.is_sequence()
        }
        _ => return found.push((path.clone(), old, new)),
    };
    for (step, old, new) in parts {
        path.push(step);
        descend(old, new, minds_order, path, found);
        path.pop();
    }
    if !has_same_rest {
        found.push(([&path[..], &[Step::Rest]].concat(), old, new));
    }
}

fn is_buffer(value: &Value) -> bool {
    matches!(value, Value::Printed(ClassRef::Foreign(name), _) if name.starts_with("java.lang.StringBu"))
}

fn have_same_items(kind: Container, old: &[Value], new: &[Value], in_order: bool) -> bool {
    let [mut old, mut new] =
        [old, new].map(|items| Vec::from_iter(items.chunks(if kind.is_map() { 2 } else { 1 })));
    if !in_order {
        old.sort();
        new.sort();
    }
    let (old, new) = (old.into_iter().flatten(), new.into_iter().flatten());
    old.clone().count() == new.clone().count()
        && old.zip(new).all(|(old, new)| contrast(old, new, in_order).is_empty())
}
