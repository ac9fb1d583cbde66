//! What the shape of a problem says about where a solution can lie.

use rustc_hash::FxHashSet;

use super::problem::Problem;
use crate::expr::{Const, Expr, InputId, Node, Op};

impl Problem<'_> {
    /// The inputs that could do alone, since they are in all that has to change.
    pub fn suspects(&self) -> Vec<InputId> {
        let mut suspects = self.free.clone();
        let needs = |&violated| self.mismatched_ends(violated).unwrap_or(vec![vec![violated]]);
        for one_must_change in self.violated.iter().flat_map(needs) {
            let nodes = self.exprs.subexpressions(&one_must_change);
            let is_there = |node| nodes.binary_search(&node).is_ok();
            suspects.retain(|&suspect| self.exprs.input_expr(suspect).is_some_and(is_there));
            if suspects.is_empty() {
                break;
            }
        }
        suspects
    }

    /// For a concatenation that has to equal a fixed text: its parts up to the first difference,
    /// and those from the last difference on.
    fn mismatched_ends(&self, violated: Expr) -> Option<Vec<Vec<Expr>>> {
        let (Op::Eq, &[a, b]) = self.exprs.as_application(violated)? else { return None };
        let (chain, fixed) = [(a, b), (b, a)].into_iter().find(|&(_, side)| self.is_fixed(side))?;
        let (old, new) = (self.exprs.value(chain), self.exprs.value(fixed));
        let (old, new) = (old.as_text()?, new.as_text()?);
        let up_to = |agreeing: usize, parts: &mut dyn Iterator<Item = &Expr>| {
            let mut start = 0;
            let begins_in_time = |part: &Expr| {
                let is_in_time = start <= agreeing;
                start += self.exprs.recorded_length(*part).unwrap_or(0);
                is_in_time
            };
            parts.copied().take_while(begins_in_time).collect()
        };
        let parts = self.exprs.parts(chain);
        let front = old.iter().zip(new.iter()).take_while(|(a, b)| a == b).count();
        let back = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
        Some(vec![up_to(front, &mut parts.iter()), up_to(back, &mut parts.iter().rev())])
    }

    /// An opaque node that a free input reaches, in a violated constraint if there is one.
    pub fn obstacle(&self) -> Option<Expr> {
        let is_obstacle = |node: &Expr| {
            matches!(self.exprs.node(*node), Node::Opaque { .. }) && !self.is_fixed(*node)
        };
        let near = self.exprs.subexpressions(&self.violated);
        near.iter().chain(&self.nodes).copied().find(is_obstacle)
    }

    /// What a reference could be: null, an object of the problem, or a new one of a class in it.
    pub fn references(&self) -> Vec<Const> {
        let mut known = vec![Const::NULL];
        let mut classes = Vec::new();
        for (_, op, args) in self.applications() {
            for value in args.iter().filter(|_| matches!(op, Op::Eq | Op::InstanceOf)) {
                match self.exprs.value(*value) {
                    Const::Ref(Some(object)) => {
                        classes.push(object.class.to_string());
                        known.push(Const::Ref(Some(object)));
                    }
                    Const::Str(class) if op == Op::InstanceOf => classes.push(class.to_string()),
                    _ => {}
                }
            }
        }
        classes.sort();
        classes.dedup();
        classes.push("java.lang.Object".into());
        // Recorded identities count upwards, so these are nobody's.
        let new = classes.into_iter().zip(0..).map(|(class, n)| Const::object(u64::MAX - n, class));
        let mut seen = FxHashSet::default();
        known.into_iter().chain(new).filter(|value| seen.insert(value.clone())).collect()
    }
}
