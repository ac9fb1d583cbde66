//! The static fields that count as a method's state: those of its own class that it uses and that
//! can change. Reading another class's could run that class's initializer too early.

use mendel_bytecode::Operand;
use mendel_bytecode::opcode::{GETSTATIC, PUTSTATIC};
use mendel_java::api::access::{FINAL, STATIC, SYNTHETIC};

use super::catalog::{Catalog, RoutineId};
use crate::sides::{Both, Rev};

const MOST_FIELDS: usize = 6;
/// A final field can still change if its type ends like one of these.
const MUTABLE_TYPES: [&str; 10] = [
    "List;",
    "Set;",
    "Map;",
    "Queue;",
    "Deque;",
    "Collection;",
    "AtomicInteger;",
    "AtomicLong;",
    "AtomicBoolean;",
    "AtomicReference;",
];

/// Each with its descriptor. Both sides have them.
pub fn static_state(catalog: &Catalog, id: RoutineId) -> Vec<(&str, &str)> {
    let (_, class, method) = catalog.latest(id);
    if method.name == "<clinit>" || class.is_test {
        return Vec::new();
    }
    let owner = &class.info.name;
    let is_used = |name: &str| {
        let mut code = Rev::BOTH
            .into_iter()
            .filter_map(|rev| catalog.version(id, rev))
            .flat_map(|(_, it)| &it.instructions);
        code.any(|it| matches!((it.opcode, &it.operand), (GETSTATIC | PUTSTATIC, Operand::Member(field)) if field.name == name && field.owner == *owner))
    };
    let classes = Both::from_fn(|rev| Some(catalog.version(id, rev)?.0));
    let fields = class.info.fields.iter().filter(|field| {
        let is_shared = || {
            classes.iter().flatten().all(|class| {
                class.info.fields.iter().any(|it| {
                    (&it.name, &it.descriptor, it.access & STATIC)
                        == (&field.name, &field.descriptor, STATIC)
                })
            })
        };
        let can_change = field.access & FINAL == 0
            || MUTABLE_TYPES.iter().any(|it| field.descriptor.ends_with(it));
        field.access & (STATIC | SYNTHETIC) == STATIC
            && can_change
            && is_used(&field.name)
            && is_shared()
    });
    fields.map(|field| (field.name.as_str(), field.descriptor.as_str())).take(MOST_FIELDS).collect()
}

/// As the runtime reads it.
pub fn static_row(catalog: &Catalog, id: RoutineId, rev: Rev) -> Option<String> {
    let owner = &catalog.version(id, rev)?.0.info.name;
    let fields = String::from_iter(
        static_state(catalog, id).into_iter().map(|(name, _)| format!(";{owner}/{name}")),
    );
    (!fields.is_empty()).then(|| format!("{owner};0;own{fields}"))
}
