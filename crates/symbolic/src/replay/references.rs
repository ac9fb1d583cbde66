//! Allocation, null checks and type tests.

use super::checks::alone;
use super::machine::{Machine, Step, Stop};
use crate::expr::{Expr, Sort};
use crate::memory::{Concrete, Description, ObjectId, Shadow};

impl Machine<'_> {
    /// The verifier hides the object until its constructor has run, so a stand-in takes its place.
    pub fn allocate(&mut self) -> Step {
        self.thread.tick()?;
        let stand_in = self.stand_in();
        self.push(stand_in)
    }

    pub fn stand_in(&mut self) -> Shadow {
        Concrete::Object(self.memory.heap.add(None, Description::Plain)).into()
    }

    pub fn cast(&mut self, class: &str) -> Step {
        self.thread.tick()?;
        let [value] = self.top()?;
        self.guard_type(value, class, true);
        Ok(())
    }

    pub fn instance_of(&mut self, class: &str) -> Step {
        let outcome = self.thread.value()?;
        let [value] = self.pop()?;
        if self.has_exact_content(value) {
            let clues = self.clues_of(&[value]);
            return self.push(Shadow::from(outcome).with_deps(clues));
        }
        let exprs = &mut self.memory.exprs;
        let expr = value.expr.filter(|&it| exprs.sort(it) == Sort::Ref).and_then(|reference| {
            let test = exprs.instance_of(reference, class, outcome == Concrete::Int(1))?;
            exprs.to_int(test)
        });
        self.push(self.memory.shadow(outcome, expr, value.deps))
    }

    pub fn monitor(&mut self) -> Step {
        let [lock] = self.top()?;
        self.dereference(lock)?;
        self.pop::<1>().map(drop)
    }

    /// The object, or a wait for the `NullPointerException`.
    pub fn dereference(&mut self, reference: Shadow) -> Step<ObjectId> {
        self.guard_null(reference);
        reference.concrete.as_object().ok_or(Stop::Waiting)
    }

    pub fn guard_null(&mut self, reference: Shadow) {
        let is_null = self.exact_reference(reference).and_then(|it| self.memory.exprs.is_null(it));
        self.guard(is_null, alone(reference));
    }

    /// Notes that the reference was null or of this class, or that it was neither.
    pub fn guard_type(&mut self, value: Shadow, class: &str, passed: bool) {
        let Some(reference) = self.exact_reference(value) else { return };
        let exprs = &mut self.memory.exprs;
        let tests = [exprs.is_null(reference), exprs.instance_of(reference, class, passed)];
        let passes = exprs.any(tests.into_iter().flatten());
        self.guard(passes, alone(value));
    }

    /// The expression of the reference itself, as opposed to that of its content.
    pub fn reference_expr(&self, value: Shadow) -> Option<Expr> {
        value.expr.filter(|&expr| self.memory.exprs.sort(expr) == Sort::Ref)
    }

    pub fn reference_term(&mut self, value: Shadow) -> Option<Expr> {
        let identity = self.memory.heap.identity(value.concrete)?;
        Some(self.reference_expr(value).unwrap_or_else(|| self.memory.exprs.constant(identity)))
    }

    /// Whether it is a string, box or decimal whose content alone varies with the inputs.
    pub fn has_exact_content(&self, value: Shadow) -> bool {
        let exprs = &self.memory.exprs;
        value.expr.is_some_and(|expr| exprs.sort(expr) != Sort::Ref && !exprs.has_opaque(expr))
    }

    fn exact_reference(&self, value: Shadow) -> Option<Expr> {
        self.reference_expr(value).filter(|&expr| !self.memory.exprs.has_opaque(expr))
    }
}
