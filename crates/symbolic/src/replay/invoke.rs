//! Calls. One begins when its operands are taken and ends with its event. Whether its body has
//! probes shows only in between, since a mock skips the body and a wrapper may call another.

use super::callbacks::Callbacks;
use super::machine::{Machine, Step, Stop};
use super::thread::Role;
use crate::call::Outcome;
use crate::memory::{Concrete, ObjectId, Shadow};
use crate::program::{Callee, Dispatch};
use crate::run::Origin;
use crate::trace::Event;

pub(super) const LITERALS: &str = "mendel.probe.Literals";

pub(super) struct Pending<'p> {
    /// For a call of a lambda, what the lambda calls, with what it captured among the operands.
    pub callee: &'p Callee,
    pub operands: Vec<Shadow>,
    /// Whether a lambda stands in between, which may box, unbox, widen or drop a value.
    pub is_adapted: bool,
    pub body: Body,
    /// False if code without probes may have run around the body.
    pub is_certain: bool,
    pub callbacks: Callbacks,
    pub crossing: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Body {
    Unseen,
    Entered,
    Returned(Option<Shadow>),
}

impl<'p> Machine<'p> {
    pub fn invoke(&mut self, callee: &'p Callee) -> Step {
        if self.frame()?.call.is_none() {
            self.begin_call(callee)?;
        }
        let outcome = match (self.thread.peek()?, callee.is_constructor) {
            (Event::Constructed(id), true) => Outcome::Returned(Concrete::Object(id)),
            (Event::Value(value), false) => Outcome::Returned(value),
            (Event::Tick, false) => Outcome::Void,
            _ if self.frame()?.is_in_super_call() => return self.fail_silently(),
            _ => return Err(Stop::Misfit("a call ends with the wrong event")),
        };
        self.thread.take()?;
        let mut call = self.frame()?.call.take().ok_or(Stop::Waiting)?;
        let stand_in = self.adopt(&mut call, outcome);
        let result = self.end_call(*call, outcome);
        match (result, stand_in.filter(|_| callee.is_constructor)) {
            (Some(object), Some(stand_in)) => self.replace(stand_in, object)?,
            (Some(value), None) => self.push(value)?,
            (None, _) => {}
        }
        self.go_on()
    }

    /// A class initialiser runs before the call that needs it.
    fn begin_call(&mut self, callee: &'p Callee) -> Step {
        let entered = match self.thread.events.get(self.thread.cursor) {
            Some(&Event::Enter(key)) => self.method(key),
            _ => None,
        };
        if entered.is_some_and(|method| method.id.name == "<clinit>") {
            return Err(Stop::Waiting);
        }
        let mut call = self.take_operands(callee)?;
        let stays_in_tests =
            entered.is_some_and(|it| it.origin == Origin::Test && call.may_run(it));
        if !stays_in_tests {
            self.cross(&mut call);
        }
        self.frame().map(|frame| frame.call = Some(Box::new(call)))
    }

    fn take_operands(&mut self, callee: &'p Callee) -> Step<Pending<'p>> {
        let mut call = Pending {
            callee,
            operands: self.pop_many(callee.operand_count)?,
            is_adapted: false,
            body: Body::Unseen,
            is_certain: false,
            callbacks: Callbacks::default(),
            crossing: None,
        };
        if let Some(&receiver) = call.operands.first().filter(|_| callee.has_receiver()) {
            self.guard_null(receiver);
            self.see_through_lambdas(&mut call);
        }
        Ok(call)
    }

    fn cross(&mut self, call: &mut Pending) {
        let Callee { member, dispatch, .. } = call.callee;
        let is_a_call = !matches!(dispatch, Dispatch::Dynamic(_)) && !call.is_object_constructor();
        if self.is_in(Origin::Test) && is_a_call && member.owner != LITERALS && !self.is_hidden() {
            call.crossing = self.begin_crossing(member, &call.operands);
        }
    }

    /// Puts a constructor's object in the place of its stand-in, which it returns.
    fn adopt(&mut self, call: &mut Pending, outcome: Outcome) -> Option<ObjectId> {
        let Outcome::Returned(Concrete::Object(object)) = outcome else { return None };
        let receiver = call.operands.first_mut().filter(|_| call.callee.is_constructor)?;
        let stand_in = std::mem::replace(&mut receiver.concrete, Concrete::Object(object));
        let heap = &mut self.memory.heap;
        // An inner class stores what it captures before it calls `super(...)`.
        for (field, value) in std::mem::take(&mut heap.object_mut(stand_in.as_object()?).fields) {
            heap.set_field(object, field, value);
        }
        stand_in.as_object()
    }

    fn replace(&mut self, stand_in: ObjectId, object: Shadow) -> Step {
        let is_own = self.frame()?.unbuilt.take_if(|unbuilt| *unbuilt == stand_in).is_some();
        let object = if is_own { object } else { self.own_reference(object) };
        let frame = self.frame()?;
        let copies = frame.stack.iter_mut().chain(&mut frame.locals);
        copies.filter(|it| it.concrete == Concrete::Object(stand_in)).for_each(|it| *it = object);
        Ok(())
    }

    /// The return instructions. A constructor counts as returning its object.
    pub fn leave(&mut self, has_value: bool) -> Step {
        let frame = self.frame()?;
        let built = frame.locals.first().copied().filter(|_| frame.method.is_constructor);
        let mut result = if has_value { Some(self.pop::<1>()?[0]) } else { built };
        result = result.map(|value| if has_value { self.as_chosen(value) } else { value });
        let frames = &self.thread.frames;
        let caller = frames.len().checked_sub(2).map(|below| frames[below].method.origin);
        if caller != Some(Origin::Main) {
            result = result.map(|value| self.as_written(value));
        }
        let frame = self.thread.frames.pop().ok_or(Stop::Waiting)?;
        let call = self.thread.frames.last_mut().and_then(|caller| caller.call.as_mut());
        match (frame.role, call) {
            (Role::Body, Some(call)) => call.body = Body::Returned(result),
            (Role::Callback(arguments), Some(call)) => {
                call.callbacks.add(frame.method, arguments, result, &mut self.memory);
            }
            _ => {}
        }
        Ok(())
    }
}

impl Pending<'_> {
    pub fn is_object_constructor(&self) -> bool {
        self.callee.is_constructor && self.callee.member.owner == "java.lang.Object"
    }
}
