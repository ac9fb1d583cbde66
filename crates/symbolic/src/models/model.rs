//! One call being modelled. Whatever a model looks at through this is noted, so that its result
//! depends on just that.

use super::State;
use crate::call::{Call, Callback, Modelled, Outcome};
use crate::expr::{Const, Expr, Sort};
use crate::memory::{Concrete, Deps, Memory, ObjectId, Shadow};

pub struct Model<'a> {
    pub memory: &'a mut Memory,
    pub callbacks: &'a [Callback],
    pub outcome: Outcome,
    /// The dependencies of all that the model has looked at.
    pub read: Deps,
    /// A requirement that did not hold, so that the call should have thrown.
    pub broken: Option<Expr>,
    /// Whether it relied on the inside of an object, which code without probes may have changed.
    pub relies_on_state: bool,
    /// Whether it took an enum constant to print its name, though `toString` may lack probes.
    pub has_guessed: bool,
    /// How many containers deep it is looking.
    pub depth: u8,
}

impl<'a> Model<'a> {
    pub fn new(memory: &'a mut Memory, callbacks: &'a [Callback], outcome: Outcome) -> Self {
        Self {
            memory,
            callbacks,
            outcome,
            read: Deps::NONE,
            broken: None,
            relies_on_state: false,
            has_guessed: false,
            depth: 0,
        }
    }

    pub fn of(call: &Call<'a>, memory: &'a mut Memory) -> Self {
        Self::new(memory, call.callbacks, call.outcome)
    }

    pub fn note(&mut self, deps: Deps) {
        self.read = self.memory.deps.union(self.read, deps);
    }

    /// What has been read, for a value that the guards fix.
    pub fn settled(&self) -> Deps {
        self.memory.deps.settled(self.read)
    }

    /// A value that the model has computed from what it has read.
    pub fn shadow(&self, concrete: Concrete, expr: Option<Expr>) -> Shadow {
        let value = self.memory.shadow(concrete, expr, self.read);
        if value.expr.is_some() { value } else { value.with_deps(self.settled()) }
    }

    /// `value`, depending also on what was read to choose it.
    pub fn derived(&mut self, value: Shadow) -> Shadow {
        value.with_deps(self.memory.deps.union(value.deps, self.settled()))
    }

    /// The object whose inside the model is about to look at.
    pub fn open(&mut self, reference: Shadow) -> Option<ObjectId> {
        let id = reference.concrete.as_object()?;
        self.note(reference.deps);
        self.note(self.memory.heap.taint(id));
        self.relies_on_state = true;
        Some(id)
    }

    pub fn state(&self, id: ObjectId) -> Option<&State> {
        self.memory.heap.state(id)
    }

    pub fn class_of(&self, reference: Shadow) -> Option<&str> {
        reference.concrete.as_object().map(|id| self.memory.heap.class_name(id))
    }

    pub fn is_a(&self, reference: Shadow, class: &str) -> bool {
        reference.concrete.as_object().is_some_and(|id| self.memory.heap.is_instance(id, class))
    }

    pub fn sort(&self, expr: Expr) -> Sort {
        self.memory.exprs.sort(expr)
    }

    pub fn value(&self, expr: Expr) -> Const {
        self.memory.exprs.value(expr)
    }

    /// The expression of a reference that could be any object.
    pub fn free_reference(&self, value: Shadow) -> Option<Expr> {
        value.expr.filter(|&expr| self.sort(expr) == Sort::Ref)
    }

    /// What a primitive, string, box, `BigDecimal` or string builder holds.
    pub fn content(&mut self, value: Shadow) -> Option<Expr> {
        self.free_reference(value).is_none().then_some(())?;
        self.note(value.deps);
        self.memory.term(value, None).or_else(|| self.buffered_text(value))
    }

    pub fn is_null(&mut self, reference: Shadow) -> Option<bool> {
        if let Some(free) = self.free_reference(reference) {
            holds!(self, Eq(free, { Const::NULL }));
        }
        Some(reference.concrete == Concrete::Null)
    }

    /// Guards that `condition` is as it was in the run, and says whether it held.
    pub fn holds(&mut self, condition: Expr) -> bool {
        if self.memory.exprs.as_constant(condition).is_none() {
            let guard = self.memory.exprs.as_recorded(condition);
            self.memory.guard(guard);
        }
        self.value(condition) == Const::Bool(true)
    }

    pub fn require(&mut self, condition: Expr) -> Option<()> {
        if !self.holds(condition) {
            self.broken = Some(condition);
        }
        self.broken.is_none().then_some(())
    }

    /// Guards that `expr` keeps its value, for a model that cannot be general in it.
    pub fn pin(&mut self, expr: Expr) -> Option<Const> {
        let value = self.value(expr);
        let recorded = self.memory.exprs.constant(value.clone());
        let same = self.same_content(expr, recorded)?;
        self.holds(same);
        Some(value)
    }

    /// An index or a count, pinned.
    pub fn pin_index(&mut self, expr: Expr) -> Option<usize> {
        self.pin(expr)?.as_int()?.try_into().ok()
    }

    /// An index that Java requires to be below `length`, pinned.
    pub fn index_below(&mut self, index: Shadow, length: usize) -> Option<usize> {
        let index = self.content(index)?;
        require!(self, And(Le(0, index), Lt(index, { length as i32 })));
        self.pin_index(index)
    }

    /// What the probed method `name` returned when the call passed it `arguments`.
    pub fn callback(&self, name: &str, arguments: &[Shadow]) -> Option<Shadow> {
        let concretes = arguments.iter().map(|argument| argument.concrete);
        let is_it = |callback: &&Callback| {
            callback.method.name == name
                && callback.arguments.iter().map(|it| it.concrete).eq(concretes.clone())
        };
        self.callbacks.iter().find(is_it)?.result
    }

    /// Whether a function that the call applied `times` times has probes, so that what it did to
    /// its arguments has been followed.
    pub fn called_back(&self, times: usize) -> bool {
        self.callbacks.len() == times
    }

    pub fn result(&self) -> Option<Concrete> {
        if let Outcome::Returned(result) = self.outcome { Some(result) } else { None }
    }

    /// The call's result is `expr`.
    pub fn gives(&mut self, expr: Expr) -> Option<Modelled> {
        let is_fixed = self.memory.exprs.as_constant(expr).is_some();
        Some(Modelled { expr: Some(expr), deps: if is_fixed { self.settled() } else { self.read } })
    }

    /// The call has no result, or one that its guards settle.
    pub fn done(&mut self) -> Option<Modelled> {
        Some(Modelled { expr: None, deps: self.settled() })
    }

    /// The call's result is `value`, perhaps boxed. If it is not, the state was out of date.
    pub fn passes(&mut self, value: Shadow) -> Option<Modelled> {
        let (result, heap) = (self.result()?, &self.memory.heap);
        let is_boxed =
            !value.concrete.is_reference() && heap.value(result) == heap.value(value.concrete);
        (heap.stands_for(value.concrete, result) || is_boxed).then(|| self.derived(value).into())
    }

    /// The call's result is this count or flag, which its guards settle.
    pub fn counts(&mut self, count: impl TryInto<i32>) -> Option<Modelled> {
        self.passes(Concrete::Int(count.try_into().ok()?).into())
    }

    /// The call's result, or the object that it constructs, has this inside.
    pub fn makes(&mut self, state: State) -> Option<Modelled> {
        let id = self.result()?.as_object()?;
        self.memory.heap.set_state(id, state);
        self.done()
    }
}
