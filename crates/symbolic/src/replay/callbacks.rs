//! Methods that code without probes calls. An argument that is an object which that code was
//! given keeps its shadow; any other depends on all that the code was given.

use rustc_hash::FxHashMap;

use super::invoke::Pending;
use super::machine::Machine;
use crate::call::Callback;
use crate::memory::{Concrete, Deps, Memory, ObjectId, Shadow};
use crate::program::Method;
use crate::run::Cause;

const MOST_KEPT: usize = 64;
const MOST_GIVEN: usize = 4096;

#[derive(Default)]
pub(super) struct Callbacks {
    pub first: Vec<Callback>,
    /// Of the results of all.
    pub deps: Deps,
    given: Option<Given>,
}

struct Given {
    objects: FxHashMap<ObjectId, Shadow>,
    deps: Deps,
}

impl Callbacks {
    pub fn add(
        &mut self,
        method: &Method,
        arguments: Vec<Shadow>,
        result: Option<Shadow>,
        memory: &mut Memory,
    ) {
        if let Some(result) = result {
            self.deps = memory.deps.union(self.deps, result.deps);
            self.given.iter_mut().for_each(|given| given.add(result, memory));
        }
        if self.first.len() < MOST_KEPT {
            self.first.push(Callback { method: method.id.clone(), arguments, result });
        }
    }
}

impl Given {
    /// The operands, and what arrays and modelled objects among them hold.
    fn of(operands: &[Shadow], memory: &mut Memory) -> Self {
        let mut given = Self { objects: FxHashMap::default(), deps: Deps::NONE };
        let mut pending = operands.to_vec();
        while let Some(next) = pending.pop() {
            let unseen = next.concrete.as_object().filter(|id| !given.objects.contains_key(id));
            given.add(next, memory);
            if let Some(id) = unseen {
                given.deps = memory.deps.union(given.deps, memory.heap.taint(id));
                if given.objects.len() < MOST_GIVEN {
                    pending.extend(memory.held(id, false));
                }
            }
        }
        given
    }

    /// An interned string or cached box may be there twice, and then neither expression is sure.
    fn add(&mut self, value: Shadow, memory: &mut Memory) {
        self.deps = memory.deps.union(self.deps, value.deps);
        let Some(id) = value.concrete.as_object() else { return };
        let known = self.objects.entry(id).or_insert(value);
        known.expr = known.expr.filter(|_| known.expr == value.expr);
        known.deps = memory.deps.union(known.deps, value.deps);
    }
}

impl<'p> Machine<'p> {
    pub fn callback_operands(
        &mut self,
        mut call: Option<&mut Pending>,
        method: &'p Method,
        recorded: &[Concrete],
    ) -> Vec<Shadow> {
        if let Some(operands) = call.as_ref().and_then(|it| self.reflected(it, method, recorded)) {
            return operands;
        }
        let mut operands = Vec::from_iter(method.is_constructor.then(|| self.stand_in()));
        let captured = self.captured_for(method, recorded);
        let rest = &recorded[captured.len()..];
        operands.extend(captured);
        for &value in rest {
            operands.push(call.as_mut().map_or(value.into(), |call| self.handed_back(call, value)));
        }
        operands
    }

    fn handed_back(&mut self, call: &mut Pending, value: Concrete) -> Shadow {
        let given = &mut call.callbacks.given;
        let given = given.get_or_insert_with(|| Given::of(&call.operands, &mut self.memory));
        if let Some(&known) = value.as_object().and_then(|id| given.objects.get(&id)) {
            return known;
        }
        let deps = self.lose(given.deps, || Cause::Call(call.callee.member.clone()));
        Shadow::from(value).with_deps(deps)
    }
}
