//! Leaves clues in the dependencies of values that come from calls, fields and the test, and notes
//! where exceptions began. Nothing here happens without `Options::gathers_evidence`.

use mendel_bytecode::{MemberRef, descriptor};
use rustc_hash::FxHashMap;

use super::checks::alone;
use super::invoke::Pending;
use super::machine::Machine;
use crate::call::Outcome;
use crate::evidence::{Clue, ClueId, ClueKind, Failure};
use crate::memory::{Concrete, Deps, FieldId, ObjectId, Shadow, Source};
use crate::program::{Dispatch, Instruction, Method};
use crate::run::{Origin, Site};

/// A call that takes an object as one of these only looks at it.
const READ_ONLY: [&str; 4] =
    ["Ljava/lang/Object;", "[Ljava/lang/Object;", "Ljava/lang/CharSequence;", "Ljava/lang/Class;"];

#[derive(Default)]
pub(super) struct Fields {
    /// For each field, the latest crossing that touched it, and the clue that reading it gives there.
    seen: FxHashMap<(Option<ObjectId>, FieldId), (Option<usize>, Deps)>,
}

impl Machine<'_> {
    pub fn is_gathering(&self) -> bool {
        self.options.gathers_evidence && self.is_in(Origin::Main)
    }

    pub fn clue(&mut self, kind: ClueKind) -> Deps {
        self.site().map_or(Deps::NONE, |site| self.clue_at(site, kind))
    }

    fn clue_at(&mut self, site: Site, kind: ClueKind) -> Deps {
        let (id, crossing) =
            (ClueId(self.run.evidence.clues.len() as u32), self.current_crossing());
        self.run.evidence.clues.push(Clue { site, crossing, kind });
        self.memory.deps.of(Source::Clue(id))
    }

    pub fn joined(&mut self, value: Shadow, deps: Deps) -> Shadow {
        value.with_deps(self.memory.deps.union(value.deps, deps))
    }

    /// The clue of an opaque call. The operands that it may change get it too.
    pub fn clue_of_call(&mut self, call: &Pending, given: Deps, outcome: Outcome) -> Deps {
        if !self.is_gathering() || matches!(call.callee.dispatch, Dispatch::Dynamic(_)) {
            return Deps::NONE;
        }
        let (callee, is_static) = (call.callee.member.clone(), !call.callee.has_receiver());
        let result = if let Outcome::Returned(value) = outcome { Some(value) } else { None };
        let clue = self.clue(ClueKind::Call { callee, is_static, given, result });
        let (parameters, result) = descriptor::split(&call.callee.member.descriptor);
        let declared = (!is_static).then_some("").into_iter().chain(parameters);
        for (operand, declared) in call.operands.iter().zip(declared) {
            // A call that answers a question is taken to change nothing but buffers.
            let may_change = match declared {
                _ if READ_ONLY.contains(&declared) => false,
                "" => result == "V",
                _ => declared.starts_with('[') || matches!(result, "V" | "I"),
            };
            if let Some(id) = operand.concrete.as_object().filter(|_| may_change) {
                self.memory.add_taint(id, clue);
            }
        }
        self.choose_by_catching(clue);
        clue
    }

    /// A result owes something to the clues of all operands, even if not to their values.
    pub fn clues_of(&mut self, operands: &[Shadow]) -> Deps {
        if !self.is_gathering() {
            return Deps::NONE;
        }
        let deps = self.memory.deps_of(operands);
        self.memory.deps.without_flags(deps)
    }

    /// What an object of the test's own class answers owes something to that object.
    pub fn clues_of_stub(&mut self, call: &Pending) -> Deps {
        let receiver =
            call.operands.first().filter(|_| self.is_gathering() && call.callee.has_receiver());
        let class =
            receiver.and_then(|it| Some(self.memory.heap.class_name(it.concrete.as_object()?)));
        match receiver
            .filter(|_| class.and_then(|it| self.program.origin(it)) == Some(Origin::Test))
        {
            Some(receiver) => self.memory.deps.without_flags(receiver.deps),
            None => Deps::NONE,
        }
    }

    pub fn read_from_state(
        &mut self,
        (member, field): (&MemberRef, FieldId),
        holder: Option<Shadow>,
        value: Shadow,
    ) -> Shadow {
        if !self.is_gathering() {
            return value;
        }
        let (key, crossing) = (key(holder, field), self.current_crossing());
        let clue = match self.state.seen.get(&key) {
            Some(&(when, clue)) if when == crossing => clue,
            _ => {
                let owner = self.program.declarer(&member.owner, &member.name).to_owned();
                let field = MemberRef { owner, ..member.clone() };
                let clue = self.clue(ClueKind::Field { field, holder, value });
                self.state.seen.insert(key, (crossing, clue));
                clue
            }
        };
        self.joined(value, clue)
    }

    pub fn write_to_state(
        &mut self,
        (member, field): (&MemberRef, FieldId),
        holder: Option<Shadow>,
        value: Shadow,
    ) -> Shadow {
        if !self.is_gathering() {
            return value;
        }
        let value = self.as_chosen(value);
        if holder.is_none() && self.is_initialising() {
            self.run.evidence.statics.push((member.clone(), value.deps));
        } else {
            self.state.seen.insert(key(holder, field), (self.current_crossing(), Deps::NONE));
        }
        value
    }

    /// To be called before the method has a frame.
    pub fn note_parameters(&mut self, method: &Method, operands: &mut [Shadow]) {
        if self.options.gathers_evidence
            && method.origin == Origin::Main
            && self.is_in(Origin::Test)
        {
            for (index, operand) in
                operands.iter_mut().enumerate().skip(method.is_constructor.into())
            {
                let clue =
                    self.clue_at(method.site(0), ClueKind::Parameter { index, value: *operand });
                *operand = self.joined(*operand, clue);
            }
        }
    }

    /// The operands to blame if the current instruction throws.
    pub fn suspects(&self) -> [Shadow; 2] {
        let nothing = Shadow::from(Concrete::Int(0));
        let Some(frame) = self.thread.frames.last() else { return [nothing; 2] };
        let values = match (&frame.call, &frame.method.code.get(frame.position)) {
            (Some(call), _) => &call.operands[..],
            (None, Some(Instruction::ArrayLoad(_) | Instruction::PutField(_))) => {
                &frame.stack[frame.stack.len().saturating_sub(2)..]
            }
            (None, Some(Instruction::ArrayStore { .. })) => {
                &frame.stack[frame.stack.len().saturating_sub(3)..]
            }
            (None, _) => &frame.stack[frame.stack.len().saturating_sub(1)..],
        };
        match *values {
            [] => [nothing; 2],
            [first, second, ..] if first.concrete != Concrete::Null => [first, second],
            [first, ..] => alone(first),
        }
    }

    /// `clues` is how many there were before the instruction ended.
    pub fn note_failure(&mut self, exception: ObjectId, suspects: [Shadow; 2], clues: usize) {
        let evidence = &self.run.evidence;
        if !self.is_gathering()
            || evidence.failures.last().is_some_and(|it| it.exception == exception)
        {
            return;
        }
        let is_call = |id: &usize| matches!(evidence.clues[*id].kind, ClueKind::Call { .. });
        let call = (clues..evidence.clues.len()).find(is_call).map(|id| ClueId(id as u32));
        let frames = &self.thread.frames;
        let stack = frames.iter().map(|frame| frame.method.site(frame.position)).collect();
        let loops = frames.iter().flat_map(|it| &it.choices.turning).map(|it| it.index).collect();
        let is_throw = matches!(self.instruction(), Ok(Instruction::Throw));
        let chosen = self.thread.frames.iter().rev().find_map(|frame| frame.choices.latest.clone());
        if let Some(fork) = chosen.filter(|_| is_throw).or_else(|| self.fork(suspects)) {
            self.run.evidence.failures.push(Failure { exception, stack, call, fork, loops });
        }
    }
}

fn key(holder: Option<Shadow>, field: FieldId) -> (Option<ObjectId>, FieldId) {
    (holder.and_then(|it| it.concrete.as_object()), field)
}
