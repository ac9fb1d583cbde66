//! Executes one instruction. One that needs an event takes it before it changes anything, so that
//! it can be tried again.

use super::machine::{Machine, Step, Stop};
use crate::memory::Concrete;
use crate::program::Instruction;

impl<'p> Machine<'p> {
    pub fn step(&mut self) -> Step {
        use Instruction as I;
        self.join_ways();
        match *self.instruction()? {
            I::IfZero(relation, target) => self.if_zero(relation, target),
            I::IfInts(relation, target) => self.if_ints(relation, target),
            I::IfSame { jumps_if, target } => self.if_same(jumps_if, target),
            I::IfNull { jumps_if, target } => self.if_null(jumps_if, target),
            I::Switch(ref switch) => self.switch(switch),
            I::Goto(target) => self.jump(target),
            I::Subroutine(target) => self.subroutine(target),
            I::EndSubroutine(slot) => self.end_subroutine(slot),
            I::Invoke(ref callee) => self.invoke(callee),
            I::Return { has_value } => self.leave(has_value),
            I::Throw => Err(Stop::Waiting),
            ref other => self.compute(other).and_then(|()| self.go_on()),
        }
    }

    fn compute(&mut self, instruction: &'p Instruction) -> Step {
        use Instruction as I;
        match *instruction {
            I::Push { value, is_literal } => self.push_constant(value, is_literal),
            I::PushText(_) => self.thread.value().and_then(|it| self.push_constant(it, true)),
            I::PushRecorded => self.thread.value().and_then(|value| self.push(value)),
            I::Load(slot) => self.load(slot),
            I::Store(slot) => self.store(slot),
            I::Increment { slot, by } => self.increment(slot, by),
            I::Pop(slots) => self.frame()?.drop_slots(slots),
            I::Duplicate { slots, under } => self.frame()?.duplicate(slots, under),
            I::Swap => self.swap(),
            I::Unary(op) => self.unary(op),
            I::Binary(op) => self.binary(op),
            I::Compare(op) => self.compare(op),
            I::GetStatic(ref field) => self.get_static(field),
            I::PutStatic(ref field) => self.put_static(field),
            I::GetField(ref field) => self.get_field(field),
            I::PutField(ref field) => self.put_field(field),
            I::New => self.allocate(),
            I::NewArray { dimensions } => self.new_array(dimensions.into()),
            I::ArrayLength => self.array_length(),
            I::ArrayLoad(_) => self.array_load(),
            I::ArrayStore { is_reference } => self.array_store(is_reference),
            I::Cast(ref class) => self.cast(class),
            I::InstanceOf(ref class) => self.instance_of(class),
            I::Monitor => self.monitor(),
            _ => Ok(()),
        }
    }

    pub fn instruction(&mut self) -> Step<&'p Instruction> {
        let frame = self.frame()?;
        frame.method.code.get(frame.position).ok_or(Stop::Misfit("the code has ended"))
    }

    pub fn go_on(&mut self) -> Step {
        self.frame().map(|frame| frame.position += 1)
    }

    pub fn jump(&mut self, target: usize) -> Step {
        self.frame().map(|frame| frame.position = target)
    }

    fn load(&mut self, slot: u16) -> Step {
        let value = *self.frame()?.local(slot)?;
        self.push(value)
    }

    fn store(&mut self, slot: u16) -> Step {
        let [value] = self.pop()?;
        self.frame()?.local(slot).map(|local| *local = value)
    }

    fn swap(&mut self) -> Step {
        let [lower, upper] = self.pop()?;
        self.push(upper).and(self.push(lower))
    }

    fn subroutine(&mut self, target: usize) -> Step {
        let back = self.frame()?.position + 1;
        self.push(Concrete::Int(back as i32)).and(self.jump(target))
    }

    fn end_subroutine(&mut self, slot: u16) -> Step {
        let back = self.frame()?.local(slot)?.concrete.as_int();
        self.jump(back.ok_or(Stop::Misfit("a return address is missing"))? as usize)
    }
}
