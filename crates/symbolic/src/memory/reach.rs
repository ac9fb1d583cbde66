//! Walks of the heap from a value: what it depends on in depth, and what escapes with it.

use super::{Deps, Description, Memory, ObjectId, Shadow};

/// A run may look at this many slots in all. After that each walk stops early, so that a loop that
/// passes a large structure around does not take quadratic time.
const SLOTS_OF_A_RUN: usize = 2_000_000;
const SLOTS_OF_A_LATE_WALK: usize = 32;

impl Memory {
    /// The dependencies of the values, and of all that is reachable from them.
    pub fn deep_deps(&mut self, values: &[Shadow]) -> Deps {
        let allowance = SLOTS_OF_A_RUN.saturating_sub(self.walked).max(SLOTS_OF_A_LATE_WALK);
        let limit = self.walked + allowance;
        self.walk(values, |memory, id| {
            if memory.walked + memory.slot_count(id) > limit {
                return Vec::new();
            }
            let held = memory.held(id, true);
            memory.walked += held.len();
            held
        })
    }

    /// Hands the values to code that replay cannot follow, and returns all that it could read.
    /// Fields keep their shadows, since only reflection could change them.
    pub(crate) fn escape(&mut self, values: &[Shadow]) -> Deps {
        self.walk(values, |memory, id| {
            let held = memory.held(id, false);
            memory.forget(id);
            if matches!(memory.heap.description(id), Description::Array { .. }) {
                memory.heap.elements_mut(id).has_escaped = true;
            }
            held
        })
    }

    fn walk(
        &mut self,
        roots: &[Shadow],
        mut open: impl FnMut(&mut Self, ObjectId) -> Vec<Shadow>,
    ) -> Deps {
        self.walks += 1;
        let (mut deps, mut pending) = (Deps::NONE, Vec::new());
        let mut roots = roots.iter().copied();
        while let Some(next) = roots.next().or_else(|| pending.pop()) {
            deps = self.deps.union(deps, next.deps);
            let Some(id) = next.concrete.as_object() else { continue };
            if std::mem::replace(&mut self.heap.object_mut(id).visit, self.walks) != self.walks {
                deps = self.deps.union(deps, self.heap.taint(id));
                pending.extend(open(self, id));
            }
        }
        deps
    }

    fn slot_count(&self, id: ObjectId) -> usize {
        let object = self.heap.object(id);
        let elements = object.elements.as_ref().map_or(0, |elements| elements.known.len());
        object.fields.len() + elements + object.state.as_ref().map_or(0, |state| state.size())
    }

    /// The values in an object that could lead to a dependency.
    pub(crate) fn held(&self, id: ObjectId, with_fields: bool) -> Vec<Shadow> {
        let object = self.heap.object(id);
        let mut held = object.state.as_ref().map_or_else(Vec::new, |state| state.contents());
        if let Some(elements) = &object.elements {
            held.extend(elements.known.values().chain(&elements.length));
        }
        if with_fields {
            held.extend(object.fields.iter().map(|(_, value)| value));
        }
        held
    }
}
