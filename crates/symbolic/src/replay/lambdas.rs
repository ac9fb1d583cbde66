//! Lambdas and method references. The JVM spins their classes at run time, without probes, so
//! replay does what those do: it passes on the captured values and converts the others.

use mendel_bytecode::{MemberRef, descriptor};
use rustc_hash::FxHashMap;

use super::invoke::Pending;
use super::machine::Machine;
use crate::call::{Modelled, Outcome};
use crate::expr::{Domain, Op, Sort};
use crate::memory::{Concrete, FieldId, ObjectId, Shadow};
use crate::program::{Callee, Method};

/// How many of the latest lambdas with one body are tried for a call from code without probes.
const MOST_CANDIDATES: usize = 32;
const DEEPEST_NESTING: usize = 32;

#[derive(Default)]
pub(super) struct Lambdas<'p> {
    by_object: FxHashMap<ObjectId, Lambda<'p>>,
    /// Only those that capture something, oldest first.
    by_target: FxHashMap<&'p MemberRef, Vec<ObjectId>>,
}

/// What it captured are the fields of its object.
#[derive(Clone, Copy)]
struct Lambda<'p> {
    method_name: &'p str,
    target: &'p Callee,
}

impl<'p> Machine<'p> {
    pub fn make_lambda(
        &mut self,
        call: &Pending<'p>,
        target: &'p Callee,
        result: Concrete,
    ) -> Option<Modelled> {
        let id = result.as_object()?;
        self.lambdas.by_object.insert(id, Lambda { method_name: &call.callee.member.name, target });
        if !call.operands.is_empty() {
            self.lambdas.by_target.entry(&target.member).or_default().push(id);
        }
        let captured =
            call.operands.iter().zip(0..).map(|(&value, n)| (FieldId(u32::MAX - n), value));
        self.memory.heap.object_mut(id).fields = captured.collect();
        // Code without probes can call `list::add` and leave no event.
        if self.program.origin(&target.member.owner).is_none() {
            self.memory.escape(&call.operands);
        }
        Some(Modelled::default())
    }

    /// Turns a call of a lambda's method into the call that the lambda makes.
    pub fn see_through_lambdas(&mut self, call: &mut Pending<'p>) {
        for _ in 0..DEEPEST_NESTING {
            let Some((target, operands)) = self.forwarded(call) else { return };
            (call.callee, call.operands, call.is_adapted) = (target, operands, true);
        }
    }

    fn forwarded(&mut self, call: &Pending<'p>) -> Option<(&'p Callee, Vec<Shadow>)> {
        let (receiver, arguments) = call.operands.split_first()?;
        let id = receiver.concrete.as_object().filter(|_| call.callee.has_receiver())?;
        let Lambda { method_name, target } = *self.lambdas.by_object.get(&id)?;
        // A default method of the interface may share the name.
        let owner = self.program.class(&call.callee.member.owner);
        if method_name != call.callee.member.name
            || owner.is_some_and(|it| it.defines(&call.callee.member))
        {
            return None;
        }
        let mut operands = Vec::from_iter(target.is_constructor.then(|| self.stand_in()));
        operands.extend(self.captured(id).chain(arguments.iter().copied()));
        let declared = descriptor::split(&target.member.descriptor).0;
        for (operand, declared) in operands.iter_mut().rev().zip(declared.into_iter().rev()) {
            *operand = self.as_primitive(*operand, declared).unwrap_or(*operand);
        }
        (operands.len() == target.operand_count).then_some((target, operands))
    }

    /// The captured values of the latest lambda that would call `method` with these arguments.
    pub fn captured_for(&self, method: &Method, recorded: &[Concrete]) -> Vec<Shadow> {
        let candidates = self.lambdas.by_target.get(&*method.id).into_iter().flatten();
        let fits = |&&id: &&ObjectId| {
            let mut arguments = recorded.iter();
            self.captured(id).all(|value| arguments.next() == Some(&value.concrete))
        };
        let found = candidates.rev().take(MOST_CANDIDATES).find(fits);
        found.map_or_else(Vec::new, |&id| self.captured(id).collect())
    }

    fn captured(&self, lambda: ObjectId) -> impl Iterator<Item = Shadow> {
        self.memory.heap.object(lambda).fields.iter().map(|&(_, value)| value)
    }

    /// The value after the boxing, unboxing or widening that gives `recorded`, if any does.
    pub fn adapt(&mut self, value: Shadow, recorded: Concrete) -> Option<Shadow> {
        if value.concrete == recorded {
            return Some(value);
        }
        let wanted = self.memory.heap.value(recorded)?;
        let converted = self.converted(value, wanted.sort())?;
        let fits = converted.concrete.as_primitive() == Some(wanted);
        fits.then_some(Shadow { concrete: recorded, ..converted })
    }

    /// What the lambda's target returned, or `None` where the lambda has hidden that or an operand.
    pub fn unadapted(&mut self, call: &Pending, outcome: Outcome) -> Option<Outcome> {
        let (parameters, result) = descriptor::split(&call.callee.member.descriptor);
        let mut declared = parameters.into_iter().rev();
        let is_as_declared = |operand: &Shadow| {
            operand.concrete.is_reference() == declared.next().is_none_or(|it| it.len() > 1)
        };
        call.operands.iter().rev().all(is_as_declared).then_some(())?;
        match (outcome, result) {
            (Outcome::Threw(_), _) | (Outcome::Void, "V") => Some(outcome),
            (Outcome::Void, _) => None,
            (Outcome::Returned(value), _) if result == "V" || result.len() > 1 => {
                value.is_reference().then_some(outcome)
            }
            (Outcome::Returned(value), _) => {
                let value = self.memory.heap.value(value)?;
                (value.sort() == Domain::of_descriptor(result).sort()).then_some(())?;
                Concrete::of_primitive(&value).map(Outcome::Returned)
            }
        }
    }

    fn as_primitive(&mut self, value: Shadow, declared: &str) -> Option<Shadow> {
        (declared.len() == 1).then_some(())?;
        self.converted(value, Domain::of_descriptor(declared).sort())
    }

    /// A primitive or box as a primitive of this sort.
    fn converted(&mut self, value: Shadow, sort: Sort) -> Option<Shadow> {
        let content = self.memory.heap.value(value.concrete)?;
        let expr = value.expr.filter(|_| self.reference_expr(value).is_none());
        let unboxed =
            Shadow { concrete: Concrete::of_primitive(&content)?, expr, deps: value.deps };
        if content.sort() == sort {
            Some(unboxed)
        } else {
            self.operate(Op::Convert(sort), [unboxed])
        }
    }
}
