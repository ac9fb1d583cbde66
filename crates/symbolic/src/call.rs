//! A finished call into code without probes, as a model sees it.

use std::sync::Arc;

use mendel_bytecode::MemberRef;

use crate::expr::Expr;
use crate::memory::{Concrete, Deps, ObjectId, Shadow};

#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    /// As the instruction names it: the receiver's own class is `Heap::class_name`.
    pub callee: &'a Arc<MemberRef>,
    pub is_static: bool,
    /// The receiver first. For a constructor that is the new object, unless the call threw.
    pub operands: &'a [Shadow],
    pub outcome: Outcome,
    /// The probed methods that it called, such as `toString` or `equals`; the first few only.
    pub callbacks: &'a [Callback],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// A constructor returns its object.
    Returned(Concrete),
    Void,
    Threw(ObjectId),
}

#[derive(Clone, Debug)]
pub struct Callback {
    pub method: Arc<MemberRef>,
    /// The receiver first; a lambda's body gets what it captured first.
    pub arguments: Vec<Shadow>,
    /// Absent if it is `void` or threw.
    pub result: Option<Shadow>,
}

/// What a model knows of a call's result. The default suits a call without one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Modelled {
    /// Replay checks it against the record, drops a constant, and turns a `Bool` into an `Int`.
    pub expr: Option<Expr>,
    pub deps: Deps,
}

impl From<Shadow> for Modelled {
    fn from(shadow: Shadow) -> Self {
        Self { expr: shadow.expr, deps: shadow.deps }
    }
}
