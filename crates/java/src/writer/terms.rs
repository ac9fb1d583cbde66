//! Prints types and terms.

use super::names::Writer;
use crate::rewrite::Code;
use crate::sequence::{Kind, Operation, Slot, Term};
use crate::types::Type;

/// Where an input stands, which decides how it has to be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Value,
    /// Before a dot or beside an operator.
    Operand,
    /// As variable arguments, so that an array's items may be listed.
    Spread,
}

/// The code for each input of a term.
pub type Inputs<'a> = dyn Fn(&Slot, &Type, Position) -> Option<Code> + 'a;

impl Writer<'_> {
    pub fn type_name(&self, of: &Type) -> String {
        of.spelled(&|class| self.class_named(class))
    }

    /// `None` if some part of the term cannot be written here.
    pub fn term(&self, term: &Term, position: Position, inputs: &Inputs) -> Option<Code> {
        let operand = |term| self.term(term, Position::Operand, inputs);
        let loose = |code: Code| {
            if position == Position::Operand { Code::from("(") + code + ")" } else { code }
        };
        Some(match term {
            Term::Input(slot, of) => inputs(slot, of, position)?,
            Term::Literal(value) => self.value(value)?.into(),
            Term::Apply(operation, operands) => {
                let head = self.head(operation, operands.first(), inputs)?;
                let arguments = Code::joined(self.arguments(term, inputs)?, ", ");
                match operation.kind {
                    Kind::Read => head,
                    Kind::Write => head + " = " + arguments,
                    Kind::Constructor | Kind::Method => head + "(" + arguments + ")",
                }
            }
            Term::Operator(operator, operands) => match (*operator, operands.as_slice()) {
                ("length", [array]) => operand(array)? + ".length",
                ("[]", [array, index]) => {
                    operand(array)? + "[" + self.term(index, Position::Value, inputs)? + "]"
                }
                (name, _) if name.starts_with(char::is_alphabetic) => return None,
                (sign, [only]) => loose(Code::from(sign) + operand(only)?),
                (sign, [left, right]) => {
                    loose(operand(left)? + format!(" {sign} ") + operand(right)?)
                }
                _ => return None,
            },
            Term::Cast(to, inner) => {
                loose(Code::from(format!("({}) ", self.type_name(to))) + operand(inner)?)
            }
            Term::Array { element, length, items } => {
                self.array(element, length, items, position, inputs)?
            }
            Term::Unknown => return None,
        })
    }

    /// The arguments of a call, without an empty list of variable ones.
    pub fn arguments(&self, call: &Term, inputs: &Inputs) -> Option<Vec<Code>> {
        let arguments = call.arguments();
        let is_varargs = call.operation()?.is_varargs();
        let written = arguments.iter().enumerate().map(|(index, argument)| {
            let is_spread = is_varargs && index + 1 == arguments.len();
            self.term(argument, if is_spread { Position::Spread } else { Position::Value }, inputs)
        });
        written.filter(|code| !code.as_ref().is_some_and(Code::is_empty)).collect()
    }

    /// What stands before the arguments: `new Box<>`, `Box.of` or `box.put`.
    pub fn head(
        &self,
        operation: &Operation,
        first: Option<&Term>,
        inputs: &Inputs,
    ) -> Option<Code> {
        Some(match operation.kind {
            Kind::Constructor => {
                let diamond = if operation.result.arguments().is_empty() { "" } else { "<>" };
                format!("new {}{diamond}", self.class_named(&operation.owner)).into()
            }
            _ if operation.is_static() => {
                format!("{}.{}", self.class_named(&operation.owner), operation.name).into()
            }
            _ => self.term(first?, Position::Operand, inputs)? + format!(".{}", operation.name),
        })
    }

    fn array(
        &self,
        element: &Type,
        length: &Term,
        items: &[Term],
        position: Position,
        inputs: &Inputs,
    ) -> Option<Code> {
        let value = |term| self.term(term, Position::Value, inputs);
        let listed = Code::joined(items.iter().map(value).collect::<Option<Vec<_>>>()?, ", ");
        if position == Position::Spread && (!items.is_empty() || *length == Term::int(0)) {
            return Some(listed);
        }
        let name = self.type_name(&Type::named(&element.erased()));
        let (innermost, brackets) = name.split_at(name.find('[').unwrap_or(name.len()));
        Some(match items {
            [] => Code::from(format!("new {innermost}[")) + value(length)? + "]" + brackets,
            _ => Code::from(format!("new {name}[] {{")) + listed + "}",
        })
    }
}
