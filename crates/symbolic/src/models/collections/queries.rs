//! The methods that every collection has.

use super::{Aspect, iterators, maps, sequences, streams};
use crate::call::Modelled;
use crate::memory::Shadow;
use crate::models::model::Model;

pub fn collection(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    let (&this, rest) = operands.split_first()?;
    let (id, aspect) = m.backing(this)?;
    let result = match (method, rest) {
        ("size()", []) => return m.size(id).and_then(|size| m.counts(size)),
        ("isEmpty()" | "empty()", []) => return m.size(id).and_then(|size| m.counts(size == 0)),
        ("iterator()" | "listIterator()", []) => return iterators::new(m, id, aspect),
        ("toArray()" | "toArray([O)", _) => {
            return m.items(this).and_then(|items| m.fill_result(items));
        }
        ("stream()" | "spliterator()", []) => return streams::of_collection(m, this),
        ("forEach(O)", _) => {
            return m
                .size(id)
                .filter(|&size| m.called_back(size))
                .and_then(|_| iterators::keep_order(m, id))
                .and_then(|_| m.done());
        }
        ("equals(O)", &[other]) => m.equal(this, other)?,
        ("hashCode()", []) => m.hash(this, "O")?,
        ("toString()", []) => m.print(this, "O")?,
        ("containsKey(O)", &[key]) => m.has_key(id, key)?,
        ("contains(O)", &[key]) if aspect == Aspect::Keys => m.has_key(id, key)?,
        ("contains(O)", &[item]) => m.members(this).and_then(|all| m.any_equal(item, &all))?,
        ("containsValue(O)", &[value]) => {
            let values: Vec<Shadow> = m.mappings(this)?.into_iter().map(|(_, it)| it).collect();
            m.any_equal(value, &values)?
        }
        ("containsAll(O)", &[other]) => {
            let (whole, part) = (m.members(this)?, m.members(other)?);
            m.contains_all(&whole, &part)?
        }
        _ if m.table(id).is_none() => return sequences::sequence(m, id, method, operands),
        _ if aspect == Aspect::Whole => return maps::map(m, id, method, operands),
        _ if aspect == Aspect::Keys => return maps::set(m, id, method, operands),
        _ => return None,
    };
    m.gives(result)
}
