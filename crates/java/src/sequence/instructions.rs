//! The stack machine that turns a method's instructions into terms.

use std::collections::HashMap;

use mendel_bytecode::{ClassInfo, Instruction, MemberRef, MethodInfo, Operand, descriptor};

use super::body::Body;
use super::constants::pushed;
use super::operation::Kind;
use super::term::{Slot, Term};
use crate::api::{Api, loaded_slot};
use crate::types::{OBJECT, Type};
use crate::value::Value;

/// Terms are copied wherever a local is used, so they could otherwise double with each statement.
const LARGEST_TERM: usize = 48;
const ARITHMETIC: [&str; 5] = ["+", "-", "*", "/", "%"];
const BITWISE: [&str; 6] = ["<<", ">>", ">>>", "&", "|", "^"];
/// What holds when each conditional jump is not taken.
const COMPARISONS: [&str; 6] = ["!=", "==", ">=", "<", "<=", ">"];
const ARRAY_TYPES: [&str; 8] =
    ["boolean", "char", "float", "double", "byte", "short", "int", "long"];

pub(super) struct Machine<'a> {
    api: &'a Api,
    result: Type,
    stack: Vec<Term>,
    locals: HashMap<i64, Term>,
    /// The stack with which a jump arrives at a position.
    arrivals: HashMap<usize, Vec<Term>>,
    body: Body,
}

impl<'a> Machine<'a> {
    pub fn run(api: &'a Api, class: &ClassInfo, method: &MethodInfo) -> Body {
        let operation = api.of_method(class, method);
        let receiver = (!operation.is_static())
            .then(|| Term::Input(Slot::Receiver, api.own_type(&class.name)));
        let arguments = operation.parameters.iter().enumerate();
        let arguments =
            arguments.map(|(index, it)| Term::Input(Slot::Argument(index), it.declared.clone()));
        let (mut locals, mut slot) = (HashMap::new(), 0);
        for input in receiver.into_iter().chain(arguments) {
            let width = 1 + i64::from(is_wide(api, &input));
            locals.insert(slot, input);
            slot += width;
        }
        let body = Body { has_branches: !method.catches.is_empty(), ..Body::default() };
        let result = operation.result.clone();
        let mut machine =
            Self { api, result, stack: Vec::new(), locals, arrivals: HashMap::new(), body };
        let mut position = 0;
        while let Some(rest @ [_, ..]) = method.instructions.get(position..) {
            position += machine.step(position, rest);
        }
        machine.body
    }

    /// Carries out the first of `rest`, and says how many instructions that took.
    fn step(&mut self, position: usize, rest: &[Instruction]) -> usize {
        self.arrive(position);
        let Instruction { opcode, operand, .. } = &rest[0];
        let offset = |first: u8| usize::from(opcode - first);
        match (*opcode, operand) {
            (0x01..=0x14, _) => self.stack.push(pushed(*opcode, operand)),
            (0x15..=0x2D, _) => {
                let local = loaded_slot(&rest[0]).and_then(|slot| self.locals.get(&slot));
                self.stack.push(local.cloned().unwrap_or(Term::Unknown));
            }
            (0x2E..=0x35, _) => self.operator("[]", 2),
            (0x36..=0x3A, Operand::Number(slot)) => self.store(*slot),
            (0x3B..=0x4E, _) => self.store(offset(0x3B) as i64 % 4),
            (0x4F..=0x56, _) => self.store_item(),
            (0x57..=0x5F, _) => self.shuffle(*opcode),
            (0x60..=0x73, _) => self.operator(ARITHMETIC[offset(0x60) / 4], 2),
            (0x74..=0x77, _) => self.operator("-", 1),
            (0x78..=0x83, _) => self.operator(BITWISE[offset(0x78) / 2], 2),
            (0x94..=0x98, _) => self.operator("compare", 2),
            (0x99..=0xA7 | 0xC6 | 0xC7, Operand::Number(distance)) => {
                return self.jump(position.saturating_add_signed(*distance as isize), rest);
            }
            (0xAC..=0xB0, _) => {
                let result = self.pop().typed_as(&self.result);
                self.body.results.push(result);
            }
            (0xAA | 0xAB | 0xBF | 0xC2 | 0xC3, _) => {
                self.pop();
                self.body.has_branches = true;
            }
            (0xB2..=0xB9, Operand::Member(member)) => self.member(*opcode, member),
            (0xBA, Operand::Dynamic { descriptor, .. }) => {
                self.operator("dynamic", descriptor::parameters(descriptor).len());
            }
            (0xBB, _) => self.stack.push(Term::Unknown),
            (0xBC | 0xBD, _) => self.array(operand),
            (0xBE, _) => self.operator("length", 1),
            (0xC1 | 0xC5, _) => self.operator("dynamic", 1),
            // Casts and conversions leave the value where it is.
            _ => {}
        }
        1
    }

    fn arrive(&mut self, position: usize) {
        let Some(other) = self.arrivals.remove(&position) else { return };
        let own = std::mem::replace(&mut self.stack, other);
        for (merged, own) in self.stack.iter_mut().zip(own).filter(|(a, b)| **a != *b) {
            *merged = Term::Operator("either", vec![merged.clone(), own]);
        }
    }

    fn pop(&mut self) -> Term {
        self.stack.pop().unwrap_or(Term::Unknown)
    }

    fn take(&mut self, count: usize) -> Vec<Term> {
        let mut taken: Vec<Term> = (0..count).map(|_| self.pop()).collect();
        taken.reverse();
        taken
    }

    fn push(&mut self, term: Term) {
        self.body.steps.push(term.clone());
        let is_large = term.parts().nth(LARGEST_TERM).is_some();
        self.stack.push(if is_large { Term::Unknown } else { term });
    }

    fn operator(&mut self, operator: &'static str, count: usize) {
        let operands = self.take(count);
        self.push(Term::Operator(operator, operands));
    }

    /// A parameter stands for its argument even after an assignment, which mostly refines it.
    fn store(&mut self, slot: i64) {
        let value = self.pop();
        let known = self.locals.entry(slot).or_insert_with(|| value.clone());
        if *known != value {
            self.body.has_branches = true;
            if known.slot().is_none() {
                *known = Term::Unknown;
            }
        }
    }

    fn store_item(&mut self) {
        let (item, _index, array) = (self.pop(), self.pop(), self.pop());
        match self.stack.last_mut() {
            Some(Term::Array { element, items, .. }) if matches!(array, Term::Array { .. }) => {
                if items.len() < LARGEST_TERM {
                    items.push(item.typed_as(element));
                }
            }
            _ => self.body.statements.push(Term::Unknown),
        }
    }

    fn array(&mut self, operand: &Operand) {
        let element = match operand {
            Operand::Class(class) if class.starts_with('[') => descriptor::result(class),
            Operand::Class(class) => class.clone(),
            Operand::Number(code) => ARRAY_TYPES[(code + 4).rem_euclid(8) as usize].into(),
            _ => OBJECT.into(),
        };
        let length = Box::new(self.pop());
        self.stack.push(Term::Array { element: Type::named(&element), length, items: Vec::new() });
    }

    fn shuffle(&mut self, opcode: u8) {
        let top = self.pop();
        match opcode {
            0x57 | 0x58 => self.body.statements.extend(top.operation().is_some().then_some(top)),
            0x5C if !is_wide(self.api, &top) => {
                let below = self.pop();
                self.stack.extend([below.clone(), top.clone(), below, top]);
            }
            _ => {
                let depth = usize::from(opcode - 0x59) % 3;
                self.stack.insert(self.stack.len().saturating_sub(depth), top.clone());
                self.stack.push(top);
            }
        }
    }

    fn jump(&mut self, target: usize, rest: &[Instruction]) -> usize {
        let opcode = rest[0].opcode;
        if opcode != 0xA7 {
            let condition = self.condition(opcode);
            // This is how javac turns a condition into a boolean.
            if rest.iter().skip(1).take(3).map(|it| it.opcode).eq([0x04, 0xA7, 0x03])
                && rest[0].operand == Operand::Number(3)
            {
                self.push(condition);
                return 4;
            }
            self.body.steps.push(condition);
        }
        self.body.has_branches = true;
        let stack =
            if opcode == 0xA7 { std::mem::take(&mut self.stack) } else { self.stack.clone() };
        self.arrivals.insert(target, stack);
        1
    }

    fn condition(&mut self, opcode: u8) -> Term {
        let top = self.pop();
        if opcode >= 0xC6 {
            let operands = vec![top, Term::Literal(Value::Null)];
            return Term::Operator(COMPARISONS[usize::from(opcode - 0xC6)], operands);
        }
        let operator = COMPARISONS[usize::from(opcode - 0x99) % 6];
        match top {
            top if opcode >= 0x9F => Term::Operator(operator, vec![self.pop(), top]),
            Term::Operator("compare", operands) => Term::Operator(operator, operands),
            top if top.type_in(self.api).name() != "boolean" => {
                Term::Operator(operator, vec![top, Term::int(0)])
            }
            top if operator == "==" => Term::Operator("!", vec![top]),
            top => top,
        }
    }

    fn member(&mut self, opcode: u8, member: &MemberRef) {
        let kind = match opcode {
            0xB2 | 0xB4 => Kind::Read,
            0xB3 | 0xB5 => Kind::Write,
            _ if member.name == "<init>" => Kind::Constructor,
            _ => Kind::Method,
        };
        let operation = self.api.resolve(member, kind, matches!(opcode, 0xB2 | 0xB3 | 0xB8));
        let arguments =
            self.take(operation.parameters.len()).into_iter().zip(&operation.parameters);
        let mut operands: Vec<Term> =
            arguments.map(|(value, it)| value.typed_as(&it.declared)).collect();
        let receiver = (!operation.is_static()).then(|| self.pop());
        let is_own_constructor = receiver.as_ref().and_then(Term::slot) == Some(&Slot::Receiver);
        operands.splice(..0, receiver.filter(|_| kind != Kind::Constructor));
        if passes_on(member) && !operands.is_empty() {
            return self.stack.push(operands.swap_remove(0));
        }
        let term = Term::apply(&operation, operands);
        if kind == Kind::Constructor && !is_own_constructor {
            self.pop();
        } else if kind == Kind::Constructor || operation.result.is_void() {
            if (kind, member.owner.as_str()) != (Kind::Constructor, OBJECT) {
                self.body.steps.push(term.clone());
                self.body.statements.push(term);
            }
            return;
        }
        self.push(term);
    }
}

/// Whether the method returns its first operand, checked, boxed or unboxed.
fn passes_on(member: &MemberRef) -> bool {
    let primitive = Type::named(&member.owner).unboxed();
    let boxes = member.name == "valueOf"
        && descriptor::parameters(&member.descriptor) == [primitive.name()];
    let checks = member.name.ends_with("NonNull") || member.name.ends_with("otNull");
    (primitive.is_primitive() && (boxes || member.name == format!("{primitive}Value")))
        || (checks && descriptor::result(&member.descriptor) == OBJECT)
}

fn is_wide(api: &Api, term: &Term) -> bool {
    matches!(term.type_in(api).name(), "long" | "double")
}
