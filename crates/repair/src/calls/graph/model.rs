//! The part of a method's data-flow graph that a repair has to make anew.

use std::collections::BTreeSet;
use std::sync::Arc;

use mendel_java::sequence::{Operation, Slot, Term};
use mendel_java::syntax::Node;
use mendel_java::types::Type;

pub struct Graph<'a> {
    pub member: Node<'a>,
    /// The definitions that are still well formed. In a term, each is the argument of its position.
    pub reusable: Vec<Reusable<'a>>,
    /// The invalid operations, each after those whose definitions reach it.
    pub calls: Vec<Call<'a>>,
    /// The variables that only lead from one invalid operation to another, and go with them.
    pub carriers: Vec<Node<'a>>,
}

pub struct Reusable<'a> {
    /// An expression, or the declaration of a variable that no invalid operation reads.
    pub node: Node<'a>,
    pub of: Type,
    /// The name of the parameter that it was passed for.
    pub purpose: String,
}

pub struct Call<'a> {
    pub node: Node<'a>,
    pub operation: Arc<Operation>,
    /// The receiver, if there is one, and the arguments.
    pub operands: Vec<Operand>,
    /// The earlier calls whose side effects reach its operands.
    pub effects: Vec<usize>,
    pub role: Role,
    /// The variable that holds its result.
    pub holder: Option<Node<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Reused(usize),
    /// The result of an invalid call.
    Affected(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// Valid code uses its result, so something has to give a value of this type there.
    Gives(Type),
    /// It is a statement, which is there for its side effect.
    Acts,
    /// Only invalid calls use its result, so it needs no counterpart of its own.
    Feeds,
    /// It stands for an object after invalid calls have set it up, where valid code first uses it.
    Remakes(Type),
}

impl Graph<'_> {
    pub fn term(&self, reusable: usize) -> Term {
        Term::Input(Slot::Argument(reusable), self.reusable[reusable].of.clone())
    }

    /// The call, and those whose results or side effects reach it.
    pub fn slice(&self, call: usize) -> BTreeSet<usize> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![call]);
        while let Some(next) = pending.pop() {
            if found.insert(next) {
                pending.extend(self.calls[next].sources().chain(self.calls[next].effects.clone()));
            }
        }
        found
    }

    /// What the test gave to these calls. A `null` gives nothing.
    pub fn given(&self, calls: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
        let operands = calls.into_iter().flat_map(|call| &self.calls[call].operands);
        let reused = operands.filter_map(|operand| match operand {
            Operand::Reused(value) => Some(*value),
            Operand::Affected(_) => None,
        });
        reused.filter(|value| !self.reusable[*value].node.bare().is("NULL_LITERAL")).collect()
    }

    /// Whether the node is in the code that a repair replaces.
    pub fn covers(&self, node: Node) -> bool {
        self.calls.iter().map(|it| &it.node).chain(&self.carriers).any(|it| it.holds(node))
    }
}

impl Call<'_> {
    /// The invalid calls whose results it takes.
    pub fn sources(&self) -> impl Iterator<Item = usize> {
        self.operands.iter().filter_map(|operand| match operand {
            Operand::Affected(call) => Some(*call),
            Operand::Reused(_) => None,
        })
    }
}
