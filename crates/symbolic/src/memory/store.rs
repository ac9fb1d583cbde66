//! The expressions, dependencies and heap of a run in progress, and the steps between them.

use std::sync::{Arc, LazyLock};

use mendel_bytecode::MemberRef;

use super::{Concrete, Dependencies, Deps, Heap, ObjectId, Shadow};
use crate::expr::{Expr, Exprs, Sort};

/// Names the opaque node of a value that lost its expression without a call to blame.
static UNKNOWN: LazyLock<Arc<MemberRef>> = LazyLock::new(|| {
    let [owner, name, descriptor] = ["mendel", "unknown", "()V"].map(str::to_owned);
    Arc::new(MemberRef { owner, name, descriptor })
});

#[derive(Debug, Default)]
pub struct Memory {
    pub exprs: Exprs,
    pub deps: Dependencies,
    pub heap: Heap,
    pub(crate) guards: Vec<Expr>,
    pub(super) walks: u32,
    pub(super) walked: usize,
}

impl Memory {
    /// The shadow's expression, or else its value as a constant. `None` for a reference that is no
    /// string, box or `BigDecimal`.
    pub fn content(&mut self, shadow: Shadow) -> Option<Expr> {
        match shadow.expr.filter(|&expr| self.exprs.sort(expr) != Sort::Ref) {
            Some(expr) => Some(expr),
            None => Some(self.exprs.constant(self.heap.value(shadow.concrete)?)),
        }
    }

    /// Like `content`, but a value that has lost its expression is an opaque result of `call`.
    pub fn term(&mut self, value: Shadow, call: Option<&Arc<MemberRef>>) -> Option<Expr> {
        if !value.is_lost() {
            return self.content(value);
        }
        let recorded = self.heap.value(value.concrete)?;
        Some(self.exprs.opaque(call.unwrap_or(&UNKNOWN).clone(), &[], recorded))
    }

    /// A shadow that keeps `expr` unless it has become a constant.
    pub fn shadow(&self, concrete: Concrete, expr: Option<Expr>, deps: Deps) -> Shadow {
        Shadow { concrete, expr: expr.filter(|&it| self.exprs.as_constant(it).is_none()), deps }
    }

    pub fn deps_of(&mut self, shadows: &[Shadow]) -> Deps {
        self.deps.union_all(shadows.iter().map(|shadow| shadow.deps))
    }

    /// Adds a `Bool` that held, and must hold for the current call to behave as recorded.
    pub fn guard(&mut self, condition: Expr) {
        self.guards.push(condition);
    }

    pub fn add_taint(&mut self, id: ObjectId, deps: Deps) {
        if !deps.is_empty()
            && !self.heap.is_immutable(id)
            && !is_jdk_value(self.heap.class_name(id))
        {
            self.heap.object_mut(id).taint = self.deps.union(self.heap.taint(id), deps);
        }
    }

    /// Drops an object's model state and known elements. What they depended on becomes its taint.
    pub fn forget(&mut self, id: ObjectId) {
        let held = self.held(id, false);
        let deps = self.deps_of(&held);
        self.add_taint(id, deps);
        let object = self.heap.object_mut(id);
        object.state = None;
        if let Some(elements) = &mut object.elements {
            elements.known.clear();
            elements.rest = None;
        }
    }
}

/// Classes whose objects no call changes, though the trace does not record their content.
fn is_jdk_value(class: &str) -> bool {
    const VALUES: [&str; 5] = [
        "java.math.BigInteger",
        "java.net.URI",
        "java.util.Currency",
        "java.util.Locale",
        "java.util.UUID",
    ];
    VALUES.contains(&class)
        || class.strip_prefix("java.time.").is_some_and(|rest| !rest.contains('.'))
}
