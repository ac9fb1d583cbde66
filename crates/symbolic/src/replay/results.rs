//! The end of a call. Its result comes from its body, from a model, or as an opaque value.

use std::mem;

use super::checks::alone;
use super::invoke::{Body, LITERALS, Pending};
use super::machine::Machine;
use crate::call::{Call, Modelled, Outcome};
use crate::expr::{Expr, Sort};
use crate::memory::{Concrete, Deps, Shadow};
use crate::models;
use crate::program::{Dispatch, Linkage};
use crate::run::Cause;

impl<'p> Machine<'p> {
    /// Returns the shadow of the result or exception.
    pub fn end_call(&mut self, call: Pending<'p>, outcome: Outcome) -> Option<Shadow> {
        let known = self.result_of_body(&call, outcome).or_else(|| self.follow(&call, outcome));
        let mut known = known.unwrap_or_else(|| self.opaque(&call, outcome));
        let clues = self.clues_of_stub(&call);
        known.deps = self.memory.deps.union(known.deps, clues);
        self.note_read(known.deps);
        let (value, threw) = match outcome {
            Outcome::Returned(value) => (Some(self.checked(known, value, &call)), false),
            Outcome::Threw(id) => {
                (Some(Shadow::from(Concrete::Object(id)).with_deps(known.deps)), true)
            }
            Outcome::Void => (None, false),
        };
        if let Some(index) = call.crossing {
            self.end_crossing(index, value.filter(|_| !threw), threw);
        }
        value
    }

    fn result_of_body(&mut self, call: &Pending, outcome: Outcome) -> Option<Modelled> {
        match (call.body, outcome) {
            (Body::Returned(Some(result)), Outcome::Returned(recorded)) => {
                let adapted = self.adapt(result, recorded);
                if adapted.is_none() && call.is_certain && !call.is_adapted {
                    return Some(self.check(result, recorded).into());
                }
                adapted.map(Modelled::from)
            }
            (Body::Returned(_), Outcome::Void) => Some(Modelled::default()),
            (Body::Entered, Outcome::Threw(id)) => {
                self.thread.thrown.filter(|it| it.concrete == Concrete::Object(id)).map(Into::into)
            }
            _ => None,
        }
    }

    fn follow(&mut self, call: &Pending<'p>, outcome: Outcome) -> Option<Modelled> {
        let member = &call.callee.member;
        let known = match (&call.callee.dispatch, outcome) {
            _ if call.is_object_constructor() => return Some(Modelled::default()),
            (Dispatch::Static, Outcome::Returned(value)) if member.owner == LITERALS => {
                return Some(self.literal(member, &call.operands, value).into());
            }
            (Dispatch::Dynamic(linkage), Outcome::Returned(value)) => {
                self.linked(linkage, call, value)
            }
            (Dispatch::Dynamic(_), _) => None,
            _ => self.reflection(call, outcome).or_else(|| self.model(call, outcome)),
        };
        let guards = mem::take(&mut self.memory.guards);
        let known = known?;
        let deps = self.memory.deps_of(&call.operands);
        self.note_read(deps);
        let subject = Shadow::from(Concrete::Int(0)).with_deps(deps);
        guards.into_iter().for_each(|guard| self.guard(Some(guard), alone(subject)));
        self.run.counts.modelled_calls += 1;
        if let Some(index) = call.crossing {
            self.run.crossings[index].is_modelled = true;
        }
        let clues = self.clues_of(&call.operands);
        Some(Modelled { deps: self.memory.deps.union(known.deps, clues), ..known })
    }

    fn linked(
        &mut self,
        linkage: &'p Linkage,
        call: &Pending<'p>,
        result: Concrete,
    ) -> Option<Modelled> {
        match linkage {
            Linkage::Lambda(target) => self.make_lambda(call, target, result),
            Linkage::Concatenation(pieces) => self.concatenate(call, pieces, result),
            Linkage::Record(fields) => self.record_method(call, fields, result),
            Linkage::TypeSwitch(labels) => self.type_switch(&call.operands, labels, result),
            Linkage::Other => None,
        }
    }

    fn model(&mut self, call: &Pending, outcome: Outcome) -> Option<Modelled> {
        let receiver = call.operands.first().filter(|_| call.callee.has_receiver());
        if receiver.is_some_and(|receiver| receiver.concrete == Concrete::Null) {
            return Some(Modelled::default());
        }
        let seen = Call {
            callee: &call.callee.member,
            is_static: receiver.is_none(),
            operands: &call.operands,
            outcome: if call.is_adapted { self.unadapted(call, outcome)? } else { outcome },
            callbacks: &call.callbacks.first,
        };
        let known = models::apply(&seen, &mut self.memory)?;
        // What main code does to a modelled object through a model leaves its mark only here.
        let marks =
            receiver.and_then(|it| it.concrete.as_object()).map(|id| self.memory.heap.taint(id));
        let marks =
            marks.filter(|marks| marks.has_main() && !marks.has_input()).unwrap_or_default();
        Some(Modelled { deps: self.memory.deps.union(known.deps, marks), ..known })
    }

    fn opaque(&mut self, call: &Pending, outcome: Outcome) -> Modelled {
        self.run.counts.opaque_calls += 1;
        let given = self.memory.escape(&call.operands);
        let deps = self.memory.deps.union(given, call.callbacks.deps);
        let deps = self.lose(deps, || Cause::Call(call.callee.member.clone()));
        for id in call.operands.iter().filter_map(|operand| operand.concrete.as_object()) {
            self.memory.add_taint(id, deps);
        }
        let clue = self.clue_of_call(call, deps, outcome);
        let deps = self.memory.deps.union(deps, clue);
        let Outcome::Returned(result) = outcome else { return Modelled { expr: None, deps } };
        if call.callee.is_constructor && self.memory.heap.value(result).is_none() {
            self.note_read(deps);
            let clues = if clue.is_empty() { clue } else { self.memory.deps.without_flags(deps) };
            return Modelled { expr: None, deps: clues };
        }
        Modelled { expr: self.tag(call, result, deps), deps }
    }

    /// The result as an uninterpreted function of the operands that have a value.
    pub fn tag(&mut self, call: &Pending, result: Concrete, deps: Deps) -> Option<Expr> {
        let has_expr = call.operands.iter().any(|operand| operand.expr.is_some());
        if !has_expr && !deps.may_vary() && !self.options.tags_every_call {
            return None;
        }
        let arguments = call.operands.iter().skip(call.callee.is_constructor.into());
        let arguments: Vec<Expr> =
            arguments.filter_map(|&it| it.expr.or_else(|| self.memory.content(it))).collect();
        let value = self.constant_of(result);
        Some(self.memory.exprs.opaque(call.callee.member.clone(), &arguments, value))
    }

    fn checked(&mut self, known: Modelled, recorded: Concrete, call: &Pending) -> Shadow {
        let expr = known.expr.and_then(|expr| match self.memory.exprs.sort(expr) {
            Sort::Bool => self.memory.exprs.to_int(expr),
            _ => Some(expr),
        });
        // A string too long to be recorded cannot be compared, and so cannot be vouched for.
        let heap = &self.memory.heap;
        let is_unread = recorded.as_object().is_some_and(|id| {
            heap.value(recorded).is_none()
                && matches!(heap.class_name(id), "java.lang.String" | "java.math.BigDecimal")
        });
        let (before, expr) = (self.run.mismatches.len(), expr.filter(|_| !is_unread));
        let result = self.check(Shadow { concrete: recorded, expr, deps: known.deps }, recorded);
        if let Some(mismatch) = self.run.mismatches.get_mut(before) {
            let member = &call.callee.member;
            mismatch.detail +=
                &format!(", for {}.{}{}", member.owner, member.name, member.descriptor);
        }
        self.memory.shadow(recorded, result.expr, result.deps)
    }
}
