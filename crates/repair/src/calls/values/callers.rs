//! What main code's own callers pass for a new parameter.

use std::sync::Arc;

use mendel_java::sequence::{Operation, Slot, Term};
use mendel_java::types::Type;
use mendel_java::value::Value;

use crate::calls::fix::{Footing, Offer};
use crate::calls::problem::Problem;

const MOST_CALLERS: usize = 20;

impl Problem<'_> {
    /// A caller may know the method only by an interface.
    pub fn passed_by_callers(&self, wanted: &Type, new: &Operation, index: usize) -> Vec<Offer> {
        let declarations = self.api().with_overridden(new);
        declarations.iter().flat_map(|it| self.passed_directly(wanted, it, index)).collect()
    }

    fn passed_directly(&self, wanted: &Type, new: &Operation, index: usize) -> Vec<Offer> {
        let (diff, api) = (&self.world.diff, self.api());
        let declarations = diff.old.with_overridden(self.old);
        let earlier = Vec::from_iter(declarations.iter().flat_map(|it| diff.old.callers(it)));
        let mut offers = Vec::new();
        for (class, method) in api.callers(new).into_iter().take(MOST_CALLERS) {
            let was_caller = earlier.iter().any(|(was_in, was)| {
                was.name == method.name && diff.new_name(&was_in.name) == class.name
            });
            let (cost, footing) =
                if was_caller { (0.25, Footing::Clear) } else { (0.38, Footing::Guess) };
            let steps = &api.body_of(class, method).steps;
            let calls = steps.iter().filter(|step| step.operation().is_some_and(|it| **it == *new));
            let caller = api.of_method(class, method);
            let values =
                calls.flat_map(|call| match call.arguments().get(index).and_then(Term::slot) {
                    Some(Slot::Argument(own)) => self.constants_passed_to(&caller, *own),
                    _ => Vec::from_iter(self.in_tests_terms(call, new, index)),
                });
            let fitting = values.filter(|value| self.world.fits(&value.type_in(api), wanted));
            offers.extend(
                fitting.map(|value| Offer::new(self.named(value, new, index), cost, footing)),
            );
        }
        offers
    }

    /// For a caller that only hands on what it is given.
    fn constants_passed_to(&self, callee: &Operation, index: usize) -> Vec<Term> {
        let api = self.api();
        let callers = api.callers(callee).into_iter().take(MOST_CALLERS);
        let steps = callers.flat_map(|(class, method)| &api.body_of(class, method).steps);
        let calls = steps.filter(|step| step.operation().is_some_and(|it| **it == *callee));
        let passed = Vec::from_iter(calls.filter_map(|call| call.arguments().get(index)));
        // A flag that some of them work out is an option, which the old code did not have.
        let raised = Term::Literal(Value::Boolean { value: true });
        let is_usual = |it: &Term| *it != raised || passed.iter().all(|it| it.is_closed());
        passed.iter().copied().filter(|it| it.is_closed() && is_usual(it)).cloned().collect()
    }

    /// The argument of a caller's call, if it is fixed or follows from its other arguments.
    fn in_tests_terms(&self, call: &Term, new: &Operation, index: usize) -> Option<Term> {
        let others =
            || call.arguments().iter().zip(&new.parameters).filter(|(other, _)| !other.is_closed());
        let value = call.arguments().get(index).filter(|value| value.slot().is_none())?;
        value.rebuilt(&|part| {
            if part.slot().is_none() {
                let is_hidden =
                    |it: &&Arc<Operation>| it.is_field() && it.is_static() && !self.can_use(it);
                let held = part
                    .operation()
                    .filter(is_hidden)
                    .and_then(|it| self.api().initial_values(it).pop());
                return Some(held.unwrap_or(part));
            }
            let (_, parameter) = others().find(|(other, _)| **other == part)?;
            Some(self.inputs.iter().find(|input| input.name == parameter.name)?.term())
        })
    }
}
