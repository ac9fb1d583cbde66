//! Feeds a trace to the machine, turn by turn. A thread runs ahead until it needs an event; if the
//! next is a change of frame instead, that happens first and the instruction is tried again.

use std::mem;

use mendel_java::recording::Trace;

use super::inputs::Options;
use super::machine::{Machine, Step, Stop};
use super::thread::Thread;
use crate::program::Program;
use crate::run::{Cause, Run};
use crate::trace::{Event, KnownObjects, Part};

/// A run that has this many decisions and crossings, or expressions, is cut.
const MOST_ENTRIES: usize = 200_000;
const MOST_EXPRESSIONS: usize = 500_000;

/// Every branch has an event, so only an endless loop runs so long without one.
const MOST_SILENT_STEPS: usize = 1 << 20;

/// Probes fail one by one as the stack runs out, so the last events of a cut trace may not fit.
const FRAYED_END: usize = 8;

/// Never fails: what cannot be followed shows in the run's `mismatches`, `losses` and `cut`.
pub fn replay(program: &Program, trace: &Trace, options: &Options) -> Run {
    let mut machine = Machine::new(program, options);
    let mut objects = KnownObjects::default();
    for encoded in &trace.parts {
        let part = Part::decode(encoded, &mut objects, &mut machine.memory.heap);
        machine.follow_part(part);
    }
    machine.finish()
}

impl Machine<'_> {
    /// Frames do not outlast a part, since other tests may have run before the next.
    fn follow_part(&mut self, part: Part) {
        self.run.cut |= part.is_cut;
        self.run.counts.events += part.threads.iter().map(Vec::len).sum::<usize>();
        let thread = |events| Thread { events, ..Thread::default() };
        let mut threads: Vec<Thread> = part.threads.into_iter().map(thread).collect();
        for (number, end) in part.turns {
            mem::swap(&mut self.thread, &mut threads[number]);
            self.thread.end_of_turn = end;
            self.take_turn(part.is_cut);
            mem::swap(&mut self.thread, &mut threads[number]);
        }
        for thread in threads {
            self.thread = thread;
            self.abandon_frames();
        }
    }

    fn take_turn(&mut self, is_cut: bool) {
        while self.thread.cursor < self.thread.end_of_turn {
            if self.is_full() {
                self.run.cut = true;
                return;
            }
            let outcome = match self.run_ahead() {
                Stop::Waiting if self.thread.cursor < self.thread.end_of_turn => {
                    self.change_frame()
                }
                stop => Err(stop),
            };
            match outcome {
                Ok(()) | Err(Stop::Waiting) => {}
                Err(Stop::Ended) => return,
                Err(Stop::Misfit(detail)) => self.recover(detail, is_cut),
            }
        }
        // A frame that began with the turn's last event has not run yet.
        if let Stop::Misfit(detail) = self.run_ahead() {
            self.recover(detail, is_cut);
        }
    }

    fn run_ahead(&mut self) -> Stop {
        let (mut cursor, mut silent_steps) = (self.thread.cursor, 0);
        while silent_steps < MOST_SILENT_STEPS && !self.is_full() {
            if let Err(stop) = self.step() {
                return stop;
            }
            silent_steps = if cursor == self.thread.cursor { silent_steps + 1 } else { 0 };
            cursor = self.thread.cursor;
        }
        self.run.cut = true;
        self.abandon_frames();
        Stop::Waiting
    }

    fn change_frame(&mut self) -> Step {
        match self.thread.take()? {
            Event::Enter(key) => self.enter(key),
            Event::Unwind(key) => self.unwind(key),
            Event::Catch(key) => self.catch(key),
            _ if self.thread.frames.is_empty() => {
                self.run.counts.skipped_events += 1;
                Ok(())
            }
            _ => Err(Stop::Misfit("an instruction that must throw went on")),
        }
    }

    /// Without frames, events are skipped until a method is entered, which starts afresh.
    fn recover(&mut self, detail: &str, is_cut: bool) {
        if !is_cut || self.thread.cursor + FRAYED_END < self.thread.events.len() {
            self.mismatch(detail.to_owned());
            self.loss(Cause::Misfit);
        }
        self.abandon_frames();
    }

    fn abandon_frames(&mut self) {
        self.thread.frames.clear();
        while let Some(index) = self.thread.crossing {
            self.leave_crossing(index);
        }
    }

    fn is_full(&self) -> bool {
        self.run.path.len() + self.run.crossings.len() > MOST_ENTRIES
            || self.run.evidence.clues.len() > MOST_EXPRESSIONS
            || self.memory.exprs.len() > MOST_EXPRESSIONS
    }
}
