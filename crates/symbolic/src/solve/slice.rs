//! Splits a query into problems that share no free input, and drops those that hold already.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::problem::{Limit, Problem};
use super::query::Query;
use crate::expr::{Const, Expr, Exprs, InputId, Op};

/// `None` if a constraint is false whatever the free inputs are.
pub fn slice<'a>(exprs: &'a Exprs, query: &Query, limit: Limit<'a>) -> Option<Vec<Problem<'a>>> {
    let constraints = conjuncts(exprs, &query.constraints);
    let nodes = exprs.subexpressions(&constraints);
    let mut groups = Groups::of(exprs, &nodes, &query.free);
    let mut problems = BTreeMap::new();
    let is_violated = |constraint| exprs.value(constraint) != Const::Bool(true);
    for &constraint in constraints.iter().filter(|&&constraint| is_violated(constraint)) {
        let group = groups.of_node(constraint)?;
        let problem = problems.entry(group).or_insert_with(|| Problem::empty(exprs, limit));
        problem.violated.push(constraint);
    }
    for constraint in constraints {
        if let Some(problem) = groups.of_node(constraint).and_then(|g| problems.get_mut(&g)) {
            problem.constraints.push(constraint);
        }
    }
    for node in nodes {
        if let Some(problem) = groups.of_node(node).and_then(|g| problems.get_mut(&g)) {
            problem.nodes.push(node);
        }
    }
    let mut seen = FxHashSet::default();
    for (place, &input) in query.free.iter().enumerate().filter(|&(_, id)| seen.insert(id)) {
        if let Some(problem) = problems.get_mut(&groups.leader(place)) {
            problem.free.push(input);
        }
    }
    Some(problems.into_values().collect())
}

/// The conditions with their outer `&&`s taken apart, each once.
fn conjuncts(exprs: &Exprs, conditions: &[Expr]) -> Vec<Expr> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending: Vec<Expr> = conditions.iter().rev().copied().collect();
    while let Some(next) = pending.pop() {
        match exprs.as_application(next) {
            _ if !seen.insert(next) => {}
            Some((Op::And, &[a, b])) => pending.extend([b, a]),
            _ => found.push(next),
        }
    }
    found
}

/// A union-find over the free inputs, by their places in the order of preference.
struct Groups {
    parents: Vec<usize>,
    /// For each node that depends on a free input, one of those.
    members: FxHashMap<Expr, usize>,
}

impl Groups {
    fn of(exprs: &Exprs, nodes: &[Expr], free: &[InputId]) -> Self {
        let inputs = free.iter().enumerate().rev();
        let members = inputs.filter_map(|(place, &id)| Some((exprs.input_expr(id)?, place)));
        let mut groups = Self { parents: (0..free.len()).collect(), members: members.collect() };
        for &node in nodes {
            for &arg in exprs.args(node) {
                let Some(group) = groups.of_node(arg) else { continue };
                let own = groups.of_node(node).unwrap_or(group);
                groups.parents[own.max(group)] = own.min(group);
                groups.members.insert(node, group);
            }
        }
        groups
    }

    fn of_node(&mut self, node: Expr) -> Option<usize> {
        self.members.get(&node).copied().map(|member| self.leader(member))
    }

    fn leader(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }
}
