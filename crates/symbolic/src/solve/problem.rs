//! Constraints that are tied together by free inputs, of which at least one is violated.

use std::time::Instant;

use mendel_project::Cancel;
use rustc_hash::FxHashSet;

use super::query::Why;
use crate::expr::{Assignment, Const, Expr, Exprs, InputId, Op};

/// When the work must stop.
#[derive(Clone, Copy)]
pub struct Limit<'a> {
    pub deadline: Instant,
    pub cancel: &'a Cancel,
}

pub struct Problem<'a> {
    pub exprs: &'a Exprs,
    pub limit: Limit<'a>,
    pub constraints: Vec<Expr>,
    /// The constraints that are false in the recorded run.
    pub violated: Vec<Expr>,
    /// In order of preference.
    pub free: Vec<InputId>,
    /// The subexpressions that depend on a free input, arguments before their users.
    pub nodes: Vec<Expr>,
}

/// Some of a problem's inputs, with the nodes that depend on them.
pub struct Focus {
    pub inputs: Vec<InputId>,
    nodes: FxHashSet<Expr>,
}

impl Limit<'_> {
    pub fn reached(&self) -> Option<Why> {
        if self.cancel.is_cancelled() {
            return Some(Why::Cancelled);
        }
        (Instant::now() >= self.deadline).then_some(Why::OutOfTime)
    }

    /// A limit that leaves half of the remaining time for what comes after.
    pub fn halved(self) -> Self {
        let left = self.deadline.saturating_duration_since(Instant::now());
        Self { deadline: self.deadline - left / 2, ..self }
    }
}

impl<'a> Problem<'a> {
    pub fn empty(exprs: &'a Exprs, limit: Limit<'a>) -> Self {
        let (constraints, violated, free, nodes) = Default::default();
        Self { exprs, limit, constraints, violated, free, nodes }
    }

    pub fn is_late(&self) -> bool {
        self.limit.reached().is_some()
    }

    /// Whether no free input reaches `expr`.
    pub fn is_fixed(&self, expr: Expr) -> bool {
        self.nodes.binary_search(&expr).is_err()
    }

    pub fn value(&self, expr: Expr, changes: &Assignment) -> Option<Const> {
        if changes.is_empty() || !self.exprs.has_input(expr) {
            return Some(self.exprs.value(expr));
        }
        self.exprs.evaluate(expr, changes)
    }

    pub fn is_true(&self, condition: Expr, changes: &Assignment) -> bool {
        self.value(condition, changes) == Some(Const::Bool(true))
    }

    pub fn holds(&self, changes: &Assignment) -> bool {
        self.exprs.all_hold(&self.constraints, changes)
    }

    /// The constraints that are false or have no value.
    pub fn violations(&self, changes: &Assignment) -> Vec<Expr> {
        let values = self.exprs.evaluate_all(&self.constraints, changes);
        let failing = self.constraints.iter().zip(values).filter(|(_, v)| *v != Some(true.into()));
        failing.map(|(&constraint, _)| constraint).collect()
    }

    pub fn current(&self, input: InputId, changes: &Assignment) -> Const {
        changes.get(&input).unwrap_or(&self.exprs.input(input).value).clone()
    }

    /// `changes` with one more; a return to the recorded value is no change.
    pub fn with(&self, changes: &Assignment, input: InputId, value: Const) -> Assignment {
        let mut changes = changes.clone();
        if value == self.exprs.input(input).value {
            changes.remove(&input);
        } else {
            changes.insert(input, value);
        }
        changes
    }

    pub fn focus(&self, inputs: &[InputId]) -> Focus {
        let mut nodes: FxHashSet<Expr> =
            inputs.iter().filter_map(|&input| self.exprs.input_expr(input)).collect();
        for &node in &self.nodes {
            if self.exprs.args(node).iter().any(|arg| nodes.contains(arg)) {
                nodes.insert(node);
            }
        }
        Focus { inputs: inputs.to_vec(), nodes }
    }

    /// The applications among the nodes.
    pub fn applications(&self) -> impl Iterator<Item = (Expr, Op, &'a [Expr])> {
        let exprs = self.exprs;
        let parts = move |&node| exprs.as_application(node).map(|(op, args)| (node, op, args));
        self.nodes.iter().filter_map(parts)
    }
}

impl Focus {
    pub fn moves(&self, expr: Expr) -> bool {
        self.nodes.contains(&expr)
    }

    /// Whether `changes` leave all other inputs alone.
    pub fn covers(&self, changes: &Assignment) -> bool {
        self.only_input().is_some_and(|only| changes.keys().all(|&changed| changed == only))
    }

    pub fn only_input(&self) -> Option<InputId> {
        if let [input] = self.inputs[..] { Some(input) } else { None }
    }
}
