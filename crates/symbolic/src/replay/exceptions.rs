//! Exceptions. The trace says which frame one left or which handler took it, so replay never
//! searches a handler table; it only ends the instruction that threw.

use super::machine::{Machine, Step, Stop};
use super::thread::Role;
use crate::call::Outcome;
use crate::memory::{Concrete, ObjectId, Shadow};
use crate::program::Instruction;
use crate::trace::Event;

impl Machine<'_> {
    pub fn catch(&mut self, key: ObjectId) -> Step {
        let Event::Handler(target) = self.thread.take()? else {
            return Err(Stop::Misfit("a handler is missing"));
        };
        let Some(exception) = self.throw_in(key)? else { return Ok(()) };
        self.thread.thrown = None;
        self.frame()?.stack = vec![exception];
        self.jump(target)
    }

    pub fn unwind(&mut self, key: ObjectId) -> Step {
        let Some(exception) = self.throw_in(key)? else { return Ok(()) };
        self.thread.thrown = Some(self.as_written(exception));
        while self.drop_frame() && self.frame()?.is_in_super_call() {
            self.end_instruction(exception.concrete)?;
        }
        Ok(())
    }

    /// Leaves a constructor whose `super(...)` threw without probes, into code that went on.
    pub fn fail_silently(&mut self) -> Step {
        loop {
            if let Some(index) = self.frame()?.call.take().and_then(|call| call.crossing) {
                self.end_crossing(index, None, true);
            }
            if !self.drop_frame() || !self.frame()?.is_in_super_call() {
                return Ok(());
            }
        }
    }

    /// Brings the exception to the frame of this method; `None` if that began before the trace.
    fn throw_in(&mut self, key: ObjectId) -> Step<Option<Shadow>> {
        let (method, recorded) = (self.method(key), self.thread.further_value()?);
        while let Some(frame) = self.thread.frames.last() {
            let is_named = method.is_some_and(|method| std::ptr::eq(method, frame.method));
            let is_its_frame = is_named && !frame.is_in_super_call();
            if !is_its_frame && !frame.method.is_constructor {
                return Err(Stop::Misfit("an exception skips a frame"));
            }
            let exception = self.end_instruction(recorded)?;
            if is_its_frame {
                return Ok(Some(exception));
            }
            self.thread.thrown = Some(exception);
            self.drop_frame();
        }
        self.run.counts.skipped_events += 1;
        Ok(None)
    }

    /// Other instructions than these have left their guards while they waited.
    fn end_instruction(&mut self, recorded: Concrete) -> Step<Shadow> {
        let id = recorded.as_object().ok_or(Stop::Misfit("null was thrown"))?;
        let top = self.frame()?.stack.last().copied();
        let (suspects, clues) = (self.suspects(), self.run.evidence.clues.len());
        let exception = match (self.frame()?.call.take(), self.instruction()?, top) {
            (Some(call), ..) => self.end_call(*call, Outcome::Threw(id)),
            (_, Instruction::Throw, Some(thrown)) => {
                self.guard_null(thrown);
                Some(thrown).filter(|thrown| thrown.concrete == recorded)
            }
            (_, Instruction::Cast(class), Some(value)) => {
                self.guard_type(value, class, false);
                None
            }
            _ => None,
        };
        self.note_failure(id, suspects, clues);
        Ok(exception.unwrap_or(recorded.into()))
    }

    /// Returns whether the frame was the body of a call.
    fn drop_frame(&mut self) -> bool {
        let Some(frame) = self.thread.frames.pop() else { return false };
        let call = self.thread.frames.last_mut().and_then(|caller| caller.call.as_mut());
        match (frame.role, call) {
            (Role::Body, _) => return true,
            (Role::Callback(arguments), Some(call)) => {
                let callbacks = &mut call.callbacks;
                callbacks.add(frame.method, arguments, None, &mut self.memory);
                let thrown = self.thread.thrown.map(|thrown| thrown.deps).unwrap_or_default();
                callbacks.deps = self.memory.deps.union(callbacks.deps, thrown);
            }
            _ => {}
        }
        false
    }
}
