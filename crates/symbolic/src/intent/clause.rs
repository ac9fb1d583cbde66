//! One condition of a path, written out as a small tree of labels.

use std::ops::Range;

use smallvec::SmallVec;

use super::labels::{Label, Labels, label};
use crate::expr::{Expr, Node, Op};

/// Shared parts make the tree of a condition exponentially larger than its graph, so only the
/// levels nearest to the root are kept.
pub const MOST_NODES: usize = 32;
pub const MOST_CHILDREN: usize = 4;
const BUCKETS: usize = 64;

#[derive(Clone, Debug)]
pub struct Clause {
    /// Of the whole tree.
    pub hash: Label,
    /// Level by level, so that siblings are neighbours.
    nodes: Box<[TreeNode]>,
    /// How many labels fall into each bucket.
    vector: [u8; BUCKETS],
}

#[derive(Clone, Copy, Debug, Hash)]
struct TreeNode {
    label: u32,
    first_child: u8,
    children: u8,
}

impl Clause {
    pub fn of(labels: Labels, condition: Expr) -> Self {
        Self::grown((condition, None), |(expr, parent)| {
            let children = ordered_arguments(labels, expr).into_iter().map(|it| (it, Some(expr)));
            (labels.node(expr, parent), children.collect())
        })
    }

    /// The tree under `root`, where `open` gives a node's label and children.
    pub fn grown<T: Copy>(root: T, open: impl Fn(T) -> (Label, SmallVec<[T; 4]>)) -> Self {
        let mut pending = SmallVec::<[T; MOST_NODES]>::from_elem(root, 1);
        let (mut nodes, mut vector) = (Vec::new(), [0; BUCKETS]);
        while let Some(&next) = pending.get(nodes.len()) {
            let (label, children) = open(next);
            let kept = children.len().min(MOST_CHILDREN).min(MOST_NODES - pending.len());
            let (label, first_child) = (label as u32, pending.len() as u8);
            nodes.push(TreeNode { label, first_child, children: kept as u8 });
            pending.extend(children.into_iter().take(kept));
            vector[label as usize % BUCKETS] += 1;
        }
        Self { hash: label(&nodes), nodes: nodes.into(), vector }
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn label(&self, node: usize) -> u32 {
        self.nodes[node].label
    }

    pub fn children(&self, node: usize) -> Range<usize> {
        let TreeNode { first_child, children, .. } = self.nodes[node];
        first_child.into()..usize::from(first_child + children)
    }

    /// No alignment matches more nodes than this, since it pairs only equal labels.
    pub fn most_matches(&self, other: &Self) -> usize {
        // The sum is at most `MOST_NODES`; saying that it may wrap lets it be vectorised.
        let common = self.vector.iter().zip(&other.vector).map(|(a, b)| *a.min(b));
        common.fold(0, u8::wrapping_add).into()
    }
}

/// The simplifier orders commutative operands by their age, which differs between runs.
fn ordered_arguments(labels: Labels, expr: Expr) -> SmallVec<[Expr; 4]> {
    use Op::{Add, And, Eq, Max, Min, Mul, Or, Xor};
    let exprs = &labels.run.exprs;
    let mut arguments = SmallVec::from_slice(exprs.args(expr));
    if let Node::Apply(Add | Mul | Min | Max | And | Or | Xor | Eq, _) = exprs.node(expr) {
        arguments.sort_by_key(|&it| {
            let is_leaf = exprs.args(it).is_empty();
            (exprs.as_constant(it).is_some(), is_leaf, labels.node(it, None))
        });
    }
    arguments
}

/// A clause from the form `<(+(x,y),0)`, with one character for each label.
#[cfg(test)]
pub fn sketch(text: &str) -> Clause {
    Clause::grown(text, |text: &str| {
        let inner = text.get(2..text.len() - 1).unwrap_or_default();
        let mut depth = 0;
        let parts = inner.split(|it| {
            depth += i32::from(it == '(') - i32::from(it == ')');
            it == ',' && depth == 0
        });
        (text.as_bytes()[0].into(), parts.filter(|it| !it.is_empty()).collect())
    })
}

#[cfg(test)]
mod tests {
    use smallvec::smallvec;

    use super::*;

    #[test]
    fn a_graph_whose_tree_is_endless_is_cut() {
        let clause = Clause::grown(0, |depth| (depth, smallvec![depth + 1, depth + 1]));
        assert_eq!(clause.size(), MOST_NODES);
        assert!((0..MOST_NODES).all(|node| clause.children(node).end <= MOST_NODES));
    }
}
