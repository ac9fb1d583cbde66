//! Questions about the shape of an expression. None recurses, since chains get very deep.

use rustc_hash::FxHashSet;

use super::{Const, Expr, Exprs, InputId, Node, Op};

impl Exprs {
    pub fn args(&self, expr: Expr) -> &[Expr] {
        self.node(expr).args()
    }

    pub fn as_constant(&self, expr: Expr) -> Option<&Const> {
        if let Node::Const(value) = self.node(expr) { Some(value) } else { None }
    }

    pub fn as_input(&self, expr: Expr) -> Option<InputId> {
        if let Node::Input(id) = self.node(expr) { Some(*id) } else { None }
    }

    /// The operator and arguments, in a form that suits `match`.
    pub fn as_application(&self, expr: Expr) -> Option<(Op, &[Expr])> {
        if let Node::Apply(op, args) = self.node(expr) { Some((*op, args)) } else { None }
    }

    /// Every distinct subexpression of `roots`, arguments before their users.
    pub fn subexpressions(&self, roots: &[Expr]) -> Vec<Expr> {
        let mut seen = FxHashSet::default();
        let mut pending = roots.to_vec();
        while let Some(next) = pending.pop() {
            if seen.insert(next) {
                pending.extend(self.args(next));
            }
        }
        let mut all: Vec<Expr> = seen.into_iter().collect();
        all.sort_unstable();
        all
    }

    /// The inputs in `expr`, those under opaque nodes included, in ascending order.
    pub fn inputs_of(&self, expr: Expr) -> Vec<InputId> {
        self.subexpressions(&[expr]).into_iter().filter_map(|e| self.as_input(e)).collect()
    }

    /// The strings that `text` concatenates, from left to right; itself if it is no concatenation.
    pub fn parts(&self, text: Expr) -> Vec<Expr> {
        let mut parts = Vec::new();
        let mut pending = vec![text];
        while let Some(next) = pending.pop() {
            match self.as_application(next) {
                Some((Op::Concat, &[left, right])) => pending.extend([right, left]),
                _ => parts.push(next),
            }
        }
        parts
    }
}
