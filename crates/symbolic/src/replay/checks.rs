//! Replay's check on itself, and its notes of the conditions that it assumes and of what it loses.

use super::machine::Machine;
use crate::expr::{Const, Expr, Sort};
use crate::memory::{Concrete, Deps, LossId, Memory, Shadow};
use crate::run::{Cause, Decision, DecisionKind, Loss, Mismatch};

const MOST_MISMATCHES: usize = 100;

impl Machine<'_> {
    /// Compares a computed value and its expression with the record, which wins.
    pub fn check(&mut self, computed: Shadow, recorded: Concrete) -> Shadow {
        self.run.counts.checks += 1;
        self.run.counts.symbolic_checks += usize::from(computed.expr.is_some());
        if computed.concrete != recorded {
            self.mismatch(format!("computed {:?}, recorded {recorded:?}", computed.concrete));
        } else if let Some(expr) = computed.expr.filter(|&expr| !self.agrees(expr, recorded)) {
            let (value, recorded) = (self.memory.exprs.value(expr), self.constant_of(recorded));
            self.mismatch(format!("an expression gives {value:?}, recorded {recorded:?}"));
        } else {
            return computed;
        }
        Shadow { concrete: recorded, expr: None, deps: computed.deps }
    }

    pub fn agrees(&self, expr: Expr, recorded: Concrete) -> bool {
        let Memory { exprs, heap, .. } = &self.memory;
        let expected = if exprs.sort(expr) == Sort::Ref {
            heap.identity(recorded)
        } else {
            heap.value(recorded)
        };
        expected.is_some_and(|expected| exprs.value(expr) == expected)
    }

    /// The content of a value, or else its identity.
    pub fn constant_of(&self, concrete: Concrete) -> Const {
        let heap = &self.memory.heap;
        heap.value(concrete).or_else(|| heap.identity(concrete)).unwrap_or(Const::NULL)
    }

    pub fn mismatch(&mut self, detail: String) {
        if let Some(site) = self.site().filter(|_| self.run.mismatches.len() < MOST_MISMATCHES) {
            self.run.mismatches.push(Mismatch { site, detail });
        }
    }

    pub fn loss(&mut self, cause: Cause) -> LossId {
        let losses = &mut self.run.losses;
        let id = *self.losses.entry(cause).or_insert_with_key(|cause| {
            losses.push(Loss { cause: cause.clone(), count: 0 });
            LossId(losses.len() as u32 - 1)
        });
        losses[id.0 as usize].count += 1;
        id
    }

    /// The same dependencies, blaming `cause` if they include an input.
    pub fn lose(&mut self, deps: Deps, cause: impl FnOnce() -> Cause) -> Deps {
        if !deps.may_vary() {
            return deps;
        }
        let loss = self.loss(cause());
        self.memory.deps.through(deps, loss)
    }

    /// A value as an operand of an expression. One that depends on an input in an unknown way is
    /// opaque, so that the result does not pass for exact.
    pub fn term(&mut self, value: Shadow) -> Option<Expr> {
        let loss = self.memory.deps.loss(value.deps).map(|id| &self.run.losses[id.0 as usize]);
        match loss {
            Some(Loss { cause: Cause::Call(call), .. }) => self.memory.term(value, Some(call)),
            _ => self.memory.term(value, None),
        }
    }

    /// Whether a branch on these values can be a decision. Counts it if guards have fixed them.
    pub fn is_open(&mut self, sides: &[Shadow]) -> bool {
        let is_open = is_tracked(sides);
        let is_fixed = !is_open && sides.iter().any(|side| side.deps.has_input());
        self.run.counts.fixed_branches += usize::from(is_fixed);
        is_open
    }

    /// Adds a decision to the path. `condition` is in either sense; `held` tells what it must be.
    pub fn decide(
        &mut self,
        kind: DecisionKind,
        condition: Option<(Expr, bool)>,
        operands: [Shadow; 2],
    ) {
        let condition = condition.and_then(|(condition, held)| self.as_taken(condition, held));
        let is_of_interest = match condition {
            Some(condition) => self.memory.exprs.as_constant(condition).is_none(),
            None => operands.iter().any(|side| side.deps.may_vary()),
        };
        if let Some(site) = is_of_interest.then(|| self.site()).flatten() {
            let crossing = self.current_crossing();
            self.run.path.push(Decision { site, kind, condition, operands, crossing });
        }
    }

    /// Adds a condition, in the sense in which it held, unless the path already has that guard.
    pub fn guard(&mut self, condition: Option<Expr>, operands: [Shadow; 2]) {
        let Some(condition) = condition else { return };
        let condition = self.memory.exprs.as_recorded(condition);
        if self.guarded.insert(condition) {
            self.decide(DecisionKind::Guard, Some((condition, true)), operands);
        }
    }

    fn as_taken(&mut self, condition: Expr, held: bool) -> Option<Expr> {
        if self.memory.exprs.value(condition) != Const::Bool(held) {
            self.mismatch("a condition disagrees with the path that was taken".to_owned());
            return None;
        }
        Some(self.memory.exprs.as_recorded(condition))
    }
}

/// The operands of a test of one value.
pub(super) fn alone(value: Shadow) -> [Shadow; 2] {
    let other = if value.concrete.is_reference() { Concrete::Null } else { Concrete::Int(0) };
    [value, other.into()]
}

/// Whether anything is known of these values beyond what they were.
pub(super) fn is_tracked(values: &[Shadow]) -> bool {
    values.iter().any(|value| value.expr.is_some() || value.deps.may_vary())
}
