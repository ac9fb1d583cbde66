//! Calls from test code to other code, and the marks that tell which values main code has touched.

use std::sync::Arc;

use mendel_bytecode::MemberRef;
use rustc_hash::{FxHashMap, FxHashSet};

use super::machine::Machine;
use crate::memory::{Deps, Shadow, Source};
use crate::program::Method;
use crate::run::{Crossing, Operand, Origin};

#[derive(Default)]
pub(super) struct Crossings {
    /// Those in progress on any thread, oldest first.
    open: Vec<Open>,
    marks: FxHashMap<Source, Deps>,
}

struct Open {
    index: usize,
    /// Its thread's innermost crossing before it.
    outer: Option<usize>,
    /// The addresses of its `main_methods`.
    entered: FxHashSet<usize>,
}

impl Machine<'_> {
    /// A thread without one of its own is taken to work for the latest of any other.
    pub fn current_crossing(&self) -> Option<usize> {
        self.thread.crossing.or(self.crossings.open.last().map(|open| open.index))
    }

    pub fn begin_crossing(&mut self, callee: &Arc<MemberRef>, values: &[Shadow]) -> Option<usize> {
        let (index, decisions) = (self.run.crossings.len(), self.run.path.len());
        let crossing = Crossing {
            site: self.site()?,
            callee: callee.clone(),
            origin: None,
            is_modelled: false,
            operands: values.iter().map(|&value| self.operand(value)).collect(),
            result: None,
            threw: false,
            parent: self.current_crossing(),
            decisions: decisions..decisions,
            main_methods: Vec::new(),
            main_reads: Deps::NONE,
        };
        self.run.crossings.push(crossing);
        let outer = self.thread.crossing.replace(index);
        self.crossings.open.push(Open { index, outer, entered: FxHashSet::default() });
        Some(index)
    }

    pub fn end_crossing(&mut self, index: usize, result: Option<Shadow>, threw: bool) {
        if self.run.crossings[index].origin == Some(Origin::Main) {
            let mark = self.mark(Source::Call(index));
            let operands = self.run.crossings[index].operands.iter();
            for id in operands.filter_map(|operand| operand.value.concrete.as_object()) {
                self.memory.add_taint(id, mark);
            }
        }
        self.run.crossings[index].result = result.map(|value| self.operand(value));
        self.run.crossings[index].threw = threw;
        self.leave_crossing(index);
    }

    /// What main code did during a crossing also happened during the one around it.
    pub fn leave_crossing(&mut self, index: usize) {
        let place = self.crossings.open.iter().rposition(|open| open.index == index);
        self.thread.crossing = place.and_then(|place| self.crossings.open.remove(place).outer);
        let crossing = &mut self.run.crossings[index];
        crossing.decisions.end = self.run.path.len();
        if let Some(parent) = crossing.parent {
            let (reads, methods) = (crossing.main_reads, crossing.main_methods.clone());
            self.add_reads(parent, reads);
            methods.iter().for_each(|method| self.add_method(parent, method));
        }
    }

    pub fn note_entry(&mut self, method: &Method, operands: &[Shadow]) {
        let is_hidden =
            self.is_hidden() || (self.options.hides_initialisers && method.id.name == "<clinit>");
        let is_noted = method.origin == Origin::Main && !is_hidden;
        if let Some(index) = self.current_crossing().filter(|_| is_noted) {
            self.add_method(index, &method.id);
            operands.iter().for_each(|operand| self.add_reads(index, operand.deps));
        }
    }

    /// Notes a value that the current frame got from the heap or from a call.
    pub fn note_read(&mut self, deps: Deps) {
        if let Some(index) = self.current_crossing().filter(|_| self.is_in(Origin::Main)) {
            self.add_reads(index, deps);
        }
    }

    /// The value as the current frame hands it to the heap or to other code.
    pub fn as_written(&mut self, value: Shadow) -> Shadow {
        if !self.is_in(Origin::Main) {
            return value;
        }
        // A class's constants owe nothing to the call that happened to need them first.
        let is_initialising = self.is_initialising();
        let call = self.current_crossing().filter(|_| !is_initialising);
        let mark = self.mark(call.map_or(Source::Main, Source::Call));
        value.with_deps(self.memory.deps.union(value.deps, mark))
    }

    /// For a value that main code stored before the trace began.
    pub fn marked_as_older(&mut self, value: Shadow) -> Shadow {
        let mark = self.mark(Source::Main);
        value.with_deps(self.memory.deps.union(value.deps, mark))
    }

    fn mark(&mut self, source: Source) -> Deps {
        *self.crossings.marks.entry(source).or_insert_with(|| self.memory.deps.of(source))
    }

    fn operand(&mut self, value: Shadow) -> Operand {
        Operand { value, deep_deps: self.memory.deep_deps(&[value]) }
    }

    fn add_reads(&mut self, index: usize, deps: Deps) {
        let reads = &mut self.run.crossings[index].main_reads;
        *reads = self.memory.deps.union(*reads, deps);
    }

    fn add_method(&mut self, index: usize, method: &Arc<MemberRef>) {
        let open = self.crossings.open.iter_mut().rfind(|open| open.index == index);
        if open.is_some_and(|open| open.entered.insert(Arc::as_ptr(method).addr())) {
            self.run.crossings[index].main_methods.push(method.clone());
        }
    }
}
