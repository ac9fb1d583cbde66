//! Entering a method: as the body of the call in progress, as a callback from code without
//! probes, or on its own.

use super::invoke::{Body, Pending};
use super::machine::{Machine, Step, Stop};
use super::thread::{Frame, Role};
use crate::memory::{Concrete, ObjectId, Shadow};
use crate::program::{Dispatch, Method};
use crate::run::Origin;

/// Whether a method that was entered is the one that a call dispatched to.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    Yes,
    No,
    /// A class without probes could override it.
    Perhaps,
}

impl<'p> Machine<'p> {
    pub fn enter(&mut self, key: ObjectId) -> Step {
        let Some(method) = self.method(key) else {
            self.run.counts.skipped_events += 1;
            let outside = Stop::Misfit("a class with probes is not in the program");
            return if self.thread.frames.is_empty() { Ok(()) } else { Err(outside) };
        };
        let recorded = (usize::from(method.is_constructor)..method.operand_count)
            .map(|_| self.thread.further_value())
            .collect::<Step<Vec<_>>>()?;
        let mut call = self.thread.frames.last_mut().and_then(|caller| caller.call.take());
        let (role, mut operands) = match call.as_deref_mut() {
            Some(call) => self.operands_within(call, method, &recorded),
            None => (Role::Root, self.callback_operands(None, method, &recorded)),
        };
        if let Some(caller) = self.thread.frames.last_mut() {
            caller.call = call;
        }
        if method.origin == Origin::Test {
            operands.iter_mut().for_each(|operand| *operand = self.as_written(*operand));
        }
        self.make_parameters_inputs(method, &mut operands);
        self.note_parameters(method, &mut operands);
        self.note_entry(method, &operands);
        self.push_frame(method, role, &operands)
    }

    fn operands_within(
        &mut self,
        call: &mut Pending<'p>,
        method: &'p Method,
        recorded: &[Concrete],
    ) -> (Role, Vec<Shadow>) {
        let target = self.target(call, method, recorded);
        if target == Target::No {
            let operands = self.callback_operands(Some(call), method, recorded);
            return (Role::Callback(operands.clone()), operands);
        }
        (call.body, call.is_certain) = (Body::Entered, target == Target::Yes);
        if let Some(index) = call.crossing {
            self.run.crossings[index].origin = Some(method.origin);
        }
        if method.id.owner != call.callee.member.owner && !method.is_static {
            self.guard_type(call.operands[0], &method.id.owner, true);
        }
        let mut operands = call.operands.clone();
        for (operand, &value) in operands.iter_mut().rev().zip(recorded.iter().rev()) {
            let adapted = call.is_adapted.then(|| self.adapt(*operand, value)).flatten();
            *operand = self.check(adapted.unwrap_or(*operand), value);
        }
        (Role::Body, operands)
    }

    fn target(&self, call: &Pending, method: &Method, recorded: &[Concrete]) -> Target {
        if !call.may_run(method) {
            return Target::No;
        }
        let passed =
            || call.operands.iter().skip(method.is_constructor.into()).map(|it| it.concrete);
        let has_own_receiver = method.is_static || method.is_constructor;
        if !has_own_receiver && passed().next() != recorded.first().copied() {
            return Target::No;
        }
        let class = passed().next().and_then(|it| self.memory.heap.class(it.as_object()?));
        let target = match (&call.callee.dispatch, class) {
            (Dispatch::Virtual, Some(class)) if !method.is_private => {
                self.resolve(class.lineage().map(|class| &*class.name), method)
            }
            _ if method.is_constructor && method.id.owner != call.callee.member.owner => Target::No,
            _ => self.resolve(self.program.lineage(&call.callee.member.owner), method),
        };
        let differs = target == Target::Perhaps && !passed().eq(recorded.iter().copied());
        if differs { Target::No } else { target }
    }

    /// Looks up `method` along classes, as the JVM does. One that none has is a default method.
    fn resolve<'a>(&self, classes: impl Iterator<Item = &'a str>, method: &Method) -> Target {
        let mut target = Target::Yes;
        for name in classes {
            if name == method.id.owner {
                return target;
            }
            match self.program.class(name) {
                Some(class) if class.defines(&method.id) => return Target::No,
                Some(_) => {}
                None => target = Target::Perhaps,
            }
        }
        Target::Perhaps
    }

    fn push_frame(&mut self, method: &'p Method, role: Role, operands: &[Shadow]) -> Step {
        let mut frame = Frame {
            method,
            role,
            position: 0,
            stack: Vec::with_capacity(8),
            locals: vec![Concrete::Null.into(); method.locals],
            call: None,
            compared: None,
            choices: Default::default(),
            unbuilt: operands.first().and_then(|it| it.concrete.as_object()),
            is_initialising: method.id.name == "<clinit>" || self.is_initialising(),
            has_constant_inputs: self.options.constants_of.contains(&method.id.owner),
        };
        frame.unbuilt.take_if(|_| !method.is_constructor);
        let mut slot = 0;
        for &operand in operands {
            *frame.local(slot)? = operand;
            slot += 1 + u16::from(operand.concrete.is_wide());
        }
        self.thread.frames.push(frame);
        Ok(())
    }
}

impl Pending<'_> {
    /// Whether the method has the name and shape of the body that this call is still to run.
    pub fn may_run(&self, method: &Method) -> bool {
        let member = &self.callee.member;
        self.body == Body::Unseen
            && !matches!(self.callee.dispatch, Dispatch::Dynamic(_))
            && method.is_static != self.callee.has_receiver()
            && (&method.id.name, &method.id.descriptor) == (&member.name, &member.descriptor)
    }
}
