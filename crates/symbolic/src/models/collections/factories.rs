//! Making collections: constructors, `List.of` and its kin, and `Collections`.

use super::Table;
use super::table::Order;
use crate::call::Modelled;
use crate::memory::{ObjectId, Shadow};
use crate::models::State;
use crate::models::elements::LONGEST_RUN;
use crate::models::entry::Family;
use crate::models::model::Model;
use crate::models::signature::parts;

pub fn constructors(class: &str) -> Option<Family> {
    Some(match class.strip_prefix("java.util.")? {
        "ArrayList" | "LinkedList" | "ArrayDeque" | "Vector" | "Stack" => new_sequence,
        "concurrent.CopyOnWriteArrayList" | "concurrent.ConcurrentLinkedQueue" => new_sequence,
        "HashMap" | "HashSet" | "Hashtable" | "Properties" | "concurrent.ConcurrentHashMap" => {
            |m, method, operands| new_table(m, Order::Unknown, method, operands)
        }
        "LinkedHashMap" | "LinkedHashSet" => {
            |m, method, operands| new_table(m, Order::Insertion, method, operands)
        }
        "TreeMap"
        | "TreeSet"
        | "EnumMap"
        | "concurrent.ConcurrentSkipListMap"
        | "concurrent.ConcurrentSkipListSet" => {
            |m, method, operands| new_table(m, Order::Sorted, method, operands)
        }
        "AbstractMap$SimpleEntry" | "AbstractMap$SimpleImmutableEntry" => |m, _, operands| {
            let &[_, key, value] = operands else { return None };
            m.makes(State::Pair(key, value))
        },
        _ => return None,
    })
}

fn new_sequence(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    let items = match (method, operands) {
        ("<init>()" | "<init>(I)", _) => Vec::new(),
        ("<init>(O)", &[_, other]) => m.copy_of(other, Model::items)?,
        _ => return None,
    };
    m.makes(State::Sequence(items.into()))
}

fn new_table(m: &mut Model, order: Order, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    let id = empty_table(m, order)?;
    match (method, operands) {
        ("<init>()" | "<init>(I)" | "<init>(IF)", _) => {}
        // The argument of `Properties` holds its defaults.
        ("<init>(O)", &[this, _]) if m.is_a(this, "java.util.Properties") => return None,
        ("<init>(O)", &[_, keys]) if m.is_a(keys, "java.lang.Class") => {}
        ("<init>(O)", &[_, other]) if m.table(id)?.is_set => m.add_all(id, other)?,
        ("<init>(O)", &[_, other]) => m.put_all(id, other)?,
        _ => return None,
    }
    m.done()
}

/// The static methods of `List`, `Set` and `Map`.
pub fn factory(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    let is_map = m.is_a(m.result()?.into(), "java.util.Map");
    let is_list = m.is_a(m.result()?.into(), "java.util.List");
    let items = match (parts(method), operands) {
        (("entry", _), &[key, value]) => return m.makes(State::Pair(key, value)),
        (("copyOf", _), &[same]) if m.result() == Some(same.concrete) => return m.passes(same),
        (("copyOf", _), &[other]) if is_map => {
            m.mappings(other)?.into_iter().flat_map(<[_; 2]>::from).collect()
        }
        (("copyOf", _), &[other]) => {
            m.copy_of(other, if is_list { Model::items } else { Model::members })?
        }
        (("ofEntries", _), &[array]) => {
            let entries = m.elements(array)?.into_iter().map(|entry| m.pair(entry));
            entries.collect::<Option<Vec<_>>>()?.concat()
        }
        (("of", "[O"), &[array]) => m.copy_of(array, Model::elements)?,
        (("of", _), _) => operands.to_vec(),
        _ => return None,
    };
    holding(m, items)
}

/// The static methods of `Collections`.
pub fn utility(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    match (parts(method).0, operands) {
        (
            "emptyList" | "emptySet" | "emptyMap" | "singleton" | "singletonList" | "singletonMap",
            _,
        ) => holding(m, operands.to_vec()),
        ("nCopies", &[count, item]) => {
            let count = m.content(count).and_then(|count| m.pin_index(count))?;
            (count <= LONGEST_RUN).then(|| holding(m, vec![item; count]))?
        }
        (name, &[inner])
            if name.starts_with("unmodifiable") || name.starts_with("synchronized") =>
        {
            // A newer JDK returns a collection that is wrapped already as it is.
            if m.result() == Some(inner.concrete) {
                return m.passes(inner);
            }
            let (id, aspect) = m.backing(inner)?;
            m.makes(State::View(id, aspect))
        }
        ("addAll", &[collection, array]) => {
            let ((id, _), items) = (m.backing(collection)?, m.copy_of(array, Model::elements)?);
            match m.sequence_mut(id) {
                Some(sequence) => sequence.extend(items),
                None => m.add_members(id, items)?,
            }
            m.done()
        }
        ("sort", &[list]) => m.rearrange(list, Model::sorted),
        ("reverse", &[list]) => {
            m.rearrange(list, |_, items| Some(items.into_iter().rev().collect()))
        }
        _ => None,
    }
}

/// The call returns a new list or set of `items`, or a map with keys and values by turns.
pub fn holding(m: &mut Model, items: Vec<Shadow>) -> Option<Modelled> {
    if m.is_a(m.result()?.into(), "java.util.List") {
        return m.makes(State::Sequence(items.into()));
    }
    let id = empty_table(m, Order::Unknown)?;
    if m.table(id)?.is_set {
        m.add_members(id, items)?;
    } else {
        m.fill(id, items.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect())?;
    }
    m.done()
}

fn empty_table(m: &mut Model, order: Order) -> Option<ObjectId> {
    let id = m.result()?.as_object()?;
    let is_set = m.memory.heap.is_instance(id, "java.util.Set");
    m.memory.heap.set_state(id, State::Table(Table::new(order, is_set)));
    Some(id)
}
