//! An expression as a tree of operations, whose leaves are literals and inputs from outside.

use std::fmt;
use std::sync::Arc;

use super::operation::{Kind, Operation};
use crate::api::Api;
use crate::names::simple_name;
use crate::types::{Bindings, OBJECT, Type};
use crate::value::Value;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Input(Slot, Type),
    Literal(Value),
    /// The operands start with the receiver, if there is one.
    Apply(Arc<Operation>, Vec<Term>),
    /// A binary or prefix operator as Java spells it, `[]`, or `length`.
    Operator(&'static str, Vec<Term>),
    Cast(Type, Box<Term>),
    /// Its items are listed, or else it has `length` default ones.
    Array {
        element: Type,
        length: Box<Term>,
        items: Vec<Term>,
    },
    /// What bytecode computes in a way that no term describes.
    Unknown,
}

/// A value that the code around a term supplies.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    Receiver,
    Argument(usize),
    /// What was passed at `position` to the constructor or factory that made an argument.
    PartOf {
        argument: usize,
        position: usize,
    },
    /// The value in scope that suits a parameter of this name best, or second best, and so on.
    InScope {
        name: String,
        rank: usize,
    },
    /// The one object of its class that the code around keeps for all its calls.
    Shared,
    /// What an earlier term of the sequence gave.
    Result,
}

impl Term {
    pub fn apply(operation: &Arc<Operation>, operands: impl IntoIterator<Item = Term>) -> Self {
        Self::Apply(Arc::clone(operation), operands.into_iter().collect())
    }

    pub fn int(value: i64) -> Self {
        Self::Literal(Value::Int { value })
    }

    pub fn operation(&self) -> Option<&Arc<Operation>> {
        if let Self::Apply(operation, _) = self { Some(operation) } else { None }
    }

    pub fn operands(&self) -> &[Term] {
        match self {
            Self::Apply(_, operands) | Self::Operator(_, operands) => operands,
            Self::Array { length: inner, items, .. } if items.is_empty() => {
                std::slice::from_ref(inner)
            }
            Self::Array { items, .. } => items,
            Self::Cast(_, inner) => std::slice::from_ref(inner),
            Self::Input(..) | Self::Literal(_) | Self::Unknown => &[],
        }
    }

    /// The operands after the receiver.
    pub fn arguments(&self) -> &[Term] {
        let has_receiver = self.operation().is_some_and(|operation| operation.has_receiver());
        self.operands().get(usize::from(has_receiver)..).unwrap_or_default()
    }

    /// This term and those inside it, outer ones first.
    pub fn parts(&self) -> impl Iterator<Item = &Term> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let term = pending.pop()?;
            pending.extend(term.operands().iter().rev());
            Some(term)
        })
    }

    pub fn slot(&self) -> Option<&Slot> {
        if let Self::Input(slot, _) = self { Some(slot) } else { None }
    }

    /// The receiver and the arguments that it takes in, whole or in part.
    pub fn consumed(&self) -> Vec<Slot> {
        let consumed = |slot: &Slot| match slot {
            Slot::PartOf { argument, .. } => Some(Slot::Argument(*argument)),
            Slot::InScope { .. } | Slot::Shared => None,
            other => Some(other.clone()),
        };
        self.parts().filter_map(Term::slot).filter_map(consumed).collect()
    }

    /// Whether it has the same value wherever it is written.
    pub fn is_closed(&self) -> bool {
        !self.parts().any(|part| matches!(part, Self::Input(..) | Self::Unknown))
    }

    /// Rebuilds it from the leaves up. `None` if `step` refuses any part.
    pub fn rebuilt(&self, step: &impl Fn(Term) -> Option<Term>) -> Option<Term> {
        let all =
            |terms: &[Term]| terms.iter().map(|term| term.rebuilt(step)).collect::<Option<_>>();
        step(match self {
            Self::Apply(operation, operands) => Self::Apply(Arc::clone(operation), all(operands)?),
            Self::Operator(operator, operands) => Self::Operator(operator, all(operands)?),
            Self::Cast(to, inner) => Self::Cast(to.clone(), Box::new(inner.rebuilt(step)?)),
            Self::Array { element, length, items } => Self::Array {
                element: element.clone(),
                length: Box::new(length.rebuilt(step)?),
                items: all(items)?,
            },
            leaf => leaf.clone(),
        })
    }

    /// Bytecode has one kind of constant for `int`, `char` and `boolean`; `wanted` says which.
    pub fn typed_as(self, wanted: &Type) -> Self {
        let Self::Literal(Value::Int { value }) = self else { return self };
        Self::Literal(match (wanted.name(), u16::try_from(value)) {
            ("boolean", Ok(0 | 1)) => Value::Boolean { value: value == 1 },
            ("char", Ok(value)) => Value::Char { value },
            ("byte", _) => Value::Byte { value },
            ("short", _) => Value::Short { value },
            _ => Value::Int { value },
        })
    }

    /// Its static type, with the type arguments that its operands imply.
    pub fn type_in(&self, api: &Api) -> Type {
        match self {
            Self::Input(_, known) | Self::Cast(known, _) => known.clone(),
            Self::Literal(value) => literal_type(value),
            Self::Array { element, .. } => element.clone().array(),
            Self::Apply(operation, operands) => {
                let receiver = operands.first().filter(|_| operation.has_receiver());
                let mut bindings = receiver.map_or_else(Bindings::new, |it| {
                    api.bindings(&it.type_in(api), &operation.owner)
                });
                for (parameter, argument) in operation.parameters.iter().zip(self.arguments()) {
                    if parameter.declared.has_variable() {
                        api.infer(&parameter.declared, &argument.type_in(api), &mut bindings);
                    }
                }
                operation.result.substituted(&bindings)
            }
            Self::Operator("length", _) => Type::named("int"),
            Self::Operator("==" | "!=" | "<" | "<=" | ">" | ">=" | "!", _) => {
                Type::named("boolean")
            }
            Self::Operator(operator, operands) => {
                let first = operands.first().map_or(Type::named(OBJECT), |it| it.type_in(api));
                first.element().filter(|_| *operator == "[]").cloned().unwrap_or(first)
            }
            Self::Unknown => Type::named(OBJECT),
        }
    }
}

fn literal_type(value: &Value) -> Type {
    match value {
        Value::Null => Type::named("null"),
        Value::Class { .. } => Type::named("java.lang.Class"),
        Value::String { .. } => Type::named("java.lang.String"),
        other => {
            other.exact_class().map_or(Type::named(OBJECT), |it| Type::named(&it.binary).unboxed())
        }
    }
}

/// For reports. An input shows as an ellipsis.
impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |terms: &[Term]| Vec::from_iter(terms.iter().map(Term::to_string)).join(", ");
        match self {
            Self::Input(..) | Self::Unknown => f.write_str("…"),
            Self::Literal(value) => f.write_str(&value.brief()),
            Self::Apply(operation, operands) => {
                match operands.first().filter(|_| operation.has_receiver()) {
                    Some(Self::Input(..)) => {}
                    Some(receiver) => write!(f, "{receiver}.")?,
                    None if operation.kind == Kind::Constructor => f.write_str("new ")?,
                    None => write!(f, "{}.", simple_name(&operation.owner))?,
                }
                f.write_str(operation.plain_name())?;
                if operation.is_field() {
                    Ok(())
                } else {
                    write!(f, "({})", list(self.arguments()))
                }
            }
            Self::Operator(operator, operands) => match operands.as_slice() {
                [left, right] => write!(f, "{left} {operator} {right}"),
                _ => write!(f, "{operator} {}", list(operands)),
            },
            Self::Cast(to, inner) => write!(f, "({to}) {inner}"),
            Self::Array { element, .. } => write!(f, "a new {element}[]"),
        }
    }
}
