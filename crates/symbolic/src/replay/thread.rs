//! A thread's frames, and its place among its events.

use super::choices::Choices;
use super::invoke::Pending;
use super::machine::{Step, Stop};
use crate::expr::Op;
use crate::memory::{Concrete, ObjectId, Shadow};
use crate::program::{Instruction, Method};
use crate::trace::Event;

#[derive(Default)]
pub(super) struct Thread<'p> {
    pub events: Vec<Event>,
    pub cursor: usize,
    /// An instruction starts only before this event, though it may read on beyond it.
    pub end_of_turn: usize,
    pub frames: Vec<Frame<'p>>,
    /// The exception in flight.
    pub thrown: Option<Shadow>,
    /// The innermost of its own crossings.
    pub crossing: Option<usize>,
}

pub(super) struct Frame<'p> {
    pub method: &'p Method,
    pub role: Role,
    pub position: usize,
    /// A `long` or `double` takes one place here, and leaves its second slot unused in `locals`.
    pub stack: Vec<Shadow>,
    pub locals: Vec<Shadow>,
    /// The call that the instruction at `position` has begun.
    pub call: Option<Box<Pending<'p>>>,
    /// What the instruction before a branch compared, by the position of that branch.
    pub compared: Option<(usize, Op, [Shadow; 2])>,
    /// A constructor's stand-in for its object, until `super(...)` returns.
    pub unbuilt: Option<ObjectId>,
    pub has_constant_inputs: bool,
    /// Whether it is a class initialiser, or runs on behalf of one.
    pub is_initialising: bool,
    pub choices: Choices<'p>,
}

/// How a frame came to run.
pub(super) enum Role {
    /// Called by nothing that replay follows, like a test or a class initialiser.
    Root,
    /// The body of the call in the frame below.
    Body,
    /// Called, with these arguments, by code without probes that the frame below has called.
    Callback(Vec<Shadow>),
}

impl Thread<'_> {
    /// The next event, if it is for the current instruction and not a change of frame.
    pub fn peek(&self) -> Step<Event> {
        match self.events.get(self.cursor).filter(|_| self.cursor < self.end_of_turn) {
            None | Some(Event::Enter(_) | Event::Unwind(_) | Event::Catch(_)) => Err(Stop::Waiting),
            Some(&event) => Ok(event),
        }
    }

    /// Takes the first event of an instruction.
    pub fn value(&mut self) -> Step<Concrete> {
        self.peek()?;
        self.further_value()
    }

    pub fn tick(&mut self) -> Step {
        self.peek()?;
        if self.take()? == Event::Tick { Ok(()) } else { Err(Stop::Misfit("a tick is missing")) }
    }

    pub fn further_value(&mut self) -> Step<Concrete> {
        match self.events.get(self.cursor).ok_or(Stop::Ended)? {
            &Event::Value(value) => self.take().map(|_| value),
            _ => Err(Stop::Misfit("a value is missing")),
        }
    }

    pub fn take(&mut self) -> Step<Event> {
        let event = *self.events.get(self.cursor).ok_or(Stop::Ended)?;
        self.cursor += 1;
        Ok(event)
    }
}

impl Frame<'_> {
    pub fn local(&mut self, slot: u16) -> Step<&mut Shadow> {
        self.locals.get_mut(usize::from(slot)).ok_or(Stop::Misfit("a local does not exist"))
    }

    /// No handler can cover this call, so the frame leaves no event if it throws.
    pub fn is_in_super_call(&self) -> bool {
        let built = self.call.as_ref().filter(|call| call.callee.is_constructor);
        let receiver = built.and_then(|call| call.operands.first()?.concrete.as_object());
        receiver.is_some() && receiver == self.unbuilt
    }

    /// How many values from the top, after the first `skipped`, fill this many slots.
    fn values_in(&self, slots: u8, skipped: usize) -> Step<usize> {
        let are_wide = self.stack.iter().rev().skip(skipped).map(|it| it.concrete.is_wide());
        Instruction::values_in(slots, are_wide).ok_or(Stop::Misfit("the stack is too shallow"))
    }

    pub fn drop_slots(&mut self, slots: u8) -> Step {
        self.stack.truncate(self.stack.len() - self.values_in(slots, 0)?);
        Ok(())
    }

    pub fn duplicate(&mut self, slots: u8, under: u8) -> Step {
        let copied = self.values_in(slots, 0)?;
        let start = self.stack.len() - copied;
        let place = start - self.values_in(under, copied)?;
        self.stack.extend_from_within(start..);
        self.stack[place..].rotate_right(copied);
        Ok(())
    }
}
