//! The state of a replay in progress.

use rustc_hash::{FxHashMap, FxHashSet};

use super::clues::Fields;
use super::crossings::Crossings;
use super::fields::FieldIds;
use super::inputs::{Inputs, Options};
use super::lambdas::Lambdas;
use super::thread::{Frame, Thread};
use crate::expr::Expr;
use crate::memory::{Concrete, LossId, Memory, ObjectId, Shadow};
use crate::program::{Method, Program};
use crate::run::{Cause, Origin, Run, Site};

/// Why an instruction did not complete.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stop {
    /// Its event is not next: it threw, something runs inside it, or another thread has its turn.
    Waiting,
    /// The thread's events end in the middle of it.
    Ended,
    /// The events cannot have come from this code.
    Misfit(&'static str),
}

pub(super) type Step<T = ()> = Result<T, Stop>;

pub(super) struct Machine<'p> {
    pub program: &'p Program,
    pub options: &'p Options,
    pub memory: Memory,
    /// The thread whose turn it is.
    pub thread: Thread<'p>,
    /// Its expressions, dependencies and heap are in `memory` until the end.
    pub run: Run,
    /// By the strings that name them in the trace.
    pub methods: FxHashMap<ObjectId, Option<&'p Method>>,
    pub fields: FieldIds,
    pub inputs: Inputs,
    pub lambdas: Lambdas<'p>,
    pub crossings: Crossings,
    pub state: Fields,
    pub guarded: FxHashSet<Expr>,
    pub losses: FxHashMap<Cause, LossId>,
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program, options: &'p Options) -> Self {
        Self {
            program,
            options,
            memory: Memory::default(),
            thread: Thread::default(),
            run: Run::default(),
            methods: FxHashMap::default(),
            fields: FieldIds::default(),
            inputs: Inputs::default(),
            lambdas: Lambdas::default(),
            crossings: Crossings::default(),
            state: Fields::default(),
            guarded: FxHashSet::default(),
            losses: FxHashMap::default(),
        }
    }

    pub fn finish(self) -> Run {
        let Memory { exprs, deps, heap, .. } = self.memory;
        Run { exprs, deps, heap, ..self.run }
    }

    pub fn frame(&mut self) -> Step<&mut Frame<'p>> {
        self.thread.frames.last_mut().ok_or(Stop::Waiting)
    }

    pub fn site(&self) -> Option<Site> {
        self.thread.frames.last().map(|frame| frame.method.site(frame.position))
    }

    pub fn is_in(&self, origin: Origin) -> bool {
        self.thread.frames.last().is_some_and(|frame| frame.method.origin == origin)
    }

    pub fn is_initialising(&self) -> bool {
        self.thread.frames.last().is_some_and(|frame| frame.is_initialising)
    }

    pub fn push(&mut self, value: impl Into<Shadow>) -> Step {
        self.frame()?.stack.push(value.into());
        Ok(())
    }

    /// The top values of the stack, deepest first.
    pub fn top<const N: usize>(&mut self) -> Step<[Shadow; N]> {
        self.frame()?.stack.last_chunk().copied().ok_or(Stop::Misfit("the stack is too shallow"))
    }

    pub fn pop<const N: usize>(&mut self) -> Step<[Shadow; N]> {
        let values = self.top()?;
        let stack = &mut self.frame()?.stack;
        stack.truncate(stack.len() - N);
        Ok(values)
    }

    pub fn pop_many(&mut self, count: usize) -> Step<Vec<Shadow>> {
        let stack = &mut self.frame()?.stack;
        let start = stack.len().checked_sub(count);
        Ok(stack.split_off(start.ok_or(Stop::Misfit("the stack is too shallow"))?))
    }

    pub fn method(&mut self, key: ObjectId) -> Option<&'p Method> {
        let (program, heap) = (self.program, &self.memory.heap);
        let name = || heap.text(Concrete::Object(key)).map(ToString::to_string);
        *self.methods.entry(key).or_insert_with(|| program.method(&name()?))
    }
}
