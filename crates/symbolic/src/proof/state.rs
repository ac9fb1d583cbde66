//! What is known on one path without running it. A reference is an `int` that is zero for `null`.
//! Each step gives `None` if it meets code that it cannot follow, which ends the proof.

use std::collections::{BTreeMap, BTreeSet};

use mendel_bytecode::{MemberRef, descriptor};

use crate::expr::{Const, Domain, Expr, Exprs, Op, Relation, Sort};
use crate::memory::Concrete;
use crate::program::{Callee, Instruction, Method, Program};

#[derive(Clone, Default)]
pub(super) struct State {
    pub stack: Vec<Expr>,
    locals: BTreeMap<u16, Expr>,
    /// What was read from fields since anything could have written to them.
    fields: BTreeMap<(MemberRef, Option<Expr>), Expr>,
    /// What never changes for an object, such as its length or whether it is of a class.
    traits: BTreeMap<(String, Expr), Expr>,
    /// All that holds on the path. What a branch decided comes with the branch's position.
    pub facts: Vec<(Expr, Option<usize>)>,
}

pub(super) fn free(exprs: &mut Exprs, domain: Domain) -> Expr {
    let domain = if matches!(domain, Domain::String | Domain::Decimal | Domain::Reference) {
        Domain::Int
    } else {
        domain
    };
    // Expressions need values, and one is the value for which every operator has a result.
    exprs.add_input(domain, Const::number(domain.sort(), 1).unwrap_or(Const::Int(1))).1
}

fn free_of_sort(exprs: &mut Exprs, sort: Sort) -> Expr {
    let domains = [Domain::Long, Domain::Float, Domain::Double];
    free(exprs, domains.into_iter().find(|it| it.sort() == sort).unwrap_or(Domain::Int))
}

impl State {
    pub fn at_entry(exprs: &mut Exprs, method: &Method) -> Option<Self> {
        let (mut state, mut slot) = (Self::default(), u16::from(!method.is_static));
        if !method.is_static {
            let receiver = state.object(exprs)?;
            state.locals.insert(0, receiver);
        }
        for declared in descriptor::split(&method.id.descriptor).0 {
            state.locals.insert(slot, free(exprs, Domain::of_descriptor(declared)));
            slot = slot.checked_add(1 + u16::from(matches!(declared, "J" | "D")))?;
        }
        Some(state)
    }

    /// Lets these locals, the stack and all fields have any values.
    pub fn forget(&mut self, exprs: &mut Exprs, slots: &BTreeSet<u16>) {
        let locals = self.locals.iter_mut().filter(|it| slots.contains(it.0)).map(|it| it.1);
        for value in locals.chain(&mut self.stack) {
            let sort = exprs.sort(*value);
            *value = free_of_sort(exprs, sort);
        }
        self.fields.clear();
    }

    /// Any instruction that goes on at the next one.
    pub fn step(
        &mut self,
        exprs: &mut Exprs,
        program: &Program,
        instruction: &Instruction,
    ) -> Option<()> {
        use Instruction as I;
        let result = match instruction {
            I::Nop | I::Cast(_) => None,
            I::Push { value: Concrete::Null, .. } => Some(exprs.constant(0)),
            I::Push { value, .. } => Some(exprs.constant(value.as_primitive()?)),
            I::PushText(_) => Some(self.object(exprs)?),
            I::Load(slot) => Some(*self.locals.get(slot)?),
            I::Store(slot) => {
                self.locals.insert(*slot, self.stack.pop()?);
                None
            }
            I::Increment { slot, by } => {
                let operands = [*self.locals.get(slot)?, exprs.constant(i32::from(*by))];
                self.locals.insert(*slot, exprs.apply(Op::Add, &operands)?);
                None
            }
            I::Pop(slots) => self.pop(self.values_in(exprs, *slots, 0)?).map(|_| None)?,
            I::Duplicate { slots, under } => {
                let copied = self.values_in(exprs, *slots, 0)?;
                let place = self.stack.len() - copied - self.values_in(exprs, *under, copied)?;
                let copies = self.stack[self.stack.len() - copied..].to_vec();
                self.stack.splice(place..place, copies);
                None
            }
            I::Swap => Some(self.stack.remove(self.stack.len().checked_sub(2)?)),
            I::Unary(op) => Some(exprs.apply(*op, &self.pop(1)?)?),
            I::Binary(op) | I::Compare(op) => Some(self.binary(exprs, *op)?),
            I::GetField(field) => {
                let holder = self.pop_object(exprs, 0)?;
                Some(self.read(exprs, program, field, Some(holder)))
            }
            I::ArrayLength => {
                let array = self.pop_object(exprs, 0)?;
                Some(self.length(exprs, array)?)
            }
            I::ArrayLoad(domain) => {
                self.pop_object(exprs, 1).map(|_| Some(free(exprs, *domain)))?
            }
            I::ArrayStore { .. } => self.pop_object(exprs, 2).map(|_| None)?,
            I::InstanceOf(class) => Some(self.instance_of(exprs, class)?),
            other => self.step_with_effects(exprs, other)?,
        };
        self.stack.extend(result);
        Some(())
    }

    /// These write to fields, or may let an initialiser, a callee or another thread do so.
    fn step_with_effects(
        &mut self,
        exprs: &mut Exprs,
        instruction: &Instruction,
    ) -> Option<Option<Expr>> {
        use Instruction as I;
        self.fields.clear();
        Some(match instruction {
            I::GetStatic(field) => Some(free(exprs, Domain::of_descriptor(&field.descriptor))),
            I::PutStatic(_) | I::Monitor => self.pop(1).map(|_| None)?,
            I::PutField(_) => self.pop_object(exprs, 1).map(|_| None)?,
            I::PushRecorded => Some(free(exprs, Domain::Reference)),
            I::New => Some(self.object(exprs)?),
            I::NewArray { dimensions } => {
                let (lengths, array) = (self.pop((*dimensions).into())?, self.object(exprs)?);
                let length = self.length(exprs, array)?;
                self.assume(exprs.relate(Relation::Eq, length, *lengths.first()?)?);
                Some(array)
            }
            I::Invoke(callee) => self.call(exprs, callee)?,
            _ => return None,
        })
    }

    fn call(&mut self, exprs: &mut Exprs, callee: &Callee) -> Option<Option<Expr>> {
        let receiver = match callee.has_receiver() {
            true => Some(self.pop_object(exprs, callee.operand_count - 1)?),
            false => self.pop(callee.operand_count).map(|_| None)?,
        };
        let (member, result) = (&callee.member, descriptor::split(&callee.member.descriptor).1);
        Some(match (receiver.filter(|_| member.owner == "java.lang.String"), &*member.name) {
            (Some(text), "length") => Some(self.length(exprs, text)?),
            (Some(text), "isEmpty") => {
                let (length, zero) = (self.length(exprs, text)?, exprs.constant(0));
                let is_empty = exprs.relate(Relation::Eq, length, zero)?;
                Some(exprs.to_int(is_empty)?)
            }
            _ => (result != "V").then(|| free(exprs, Domain::of_descriptor(result))),
        })
    }

    /// Only an integer division can fail, and its result is left free unless it cannot.
    fn binary(&mut self, exprs: &mut Exprs, op: Op) -> Option<Expr> {
        let operands = self.pop(2)?;
        let (sort, divisor) = (exprs.sort(operands[0]), exprs.as_constant(operands[1]));
        let is_safe = divisor.is_some_and(|it| it.as_integer() != Some(0));
        if matches!(op, Op::Div | Op::Rem) && !is_safe {
            return Some(free_of_sort(exprs, sort));
        }
        exprs.apply(op, &operands)
    }

    fn read(
        &mut self,
        exprs: &mut Exprs,
        program: &Program,
        field: &MemberRef,
        holder: Option<Expr>,
    ) -> Expr {
        let value = free(exprs, Domain::of_descriptor(&field.descriptor));
        if program.may_be_volatile(field) {
            value
        } else {
            *self.fields.entry((field.clone(), holder)).or_insert(value)
        }
    }

    fn length(&mut self, exprs: &mut Exprs, object: Expr) -> Option<Expr> {
        let length =
            *self.traits.entry((String::new(), object)).or_insert_with(|| free(exprs, Domain::Int));
        let zero = exprs.constant(0);
        self.assume(exprs.relate(Relation::Ge, length, zero)?);
        Some(length)
    }

    fn instance_of(&mut self, exprs: &mut Exprs, class: &str) -> Option<Expr> {
        let (object, zero) = (self.stack.pop()?, exprs.constant(0));
        let outcome = *self
            .traits
            .entry((class.into(), object))
            .or_insert_with(|| free(exprs, Domain::Boolean));
        let ways = [exprs.relate(Relation::Eq, outcome, zero)?, exprs.to_condition(object)?];
        self.assume(exprs.any(ways)?);
        Some(outcome)
    }

    pub fn object(&mut self, exprs: &mut Exprs) -> Option<Expr> {
        let object = free(exprs, Domain::Reference);
        self.assume(exprs.to_condition(object)?);
        Some(object)
    }

    /// Pops an object with `above` values over it. The path goes on only if it is not `null`.
    fn pop_object(&mut self, exprs: &mut Exprs, above: usize) -> Option<Expr> {
        let object = self.pop(above + 1)?[0];
        self.assume(exprs.to_condition(object)?);
        Some(object)
    }

    pub fn pop(&mut self, count: usize) -> Option<Vec<Expr>> {
        Some(self.stack.split_off(self.stack.len().checked_sub(count)?))
    }

    fn assume(&mut self, fact: Expr) {
        if !self.facts.iter().any(|known| known.0 == fact) {
            self.facts.push((fact, None));
        }
    }

    fn values_in(&self, exprs: &Exprs, slots: u8, skipped: usize) -> Option<usize> {
        let is_wide = |&value: &Expr| matches!(exprs.sort(value), Sort::Long | Sort::Double);
        Instruction::values_in(slots, self.stack.iter().rev().skip(skipped).map(is_wide))
    }
}
