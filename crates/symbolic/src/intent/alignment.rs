//! The alignment of two ordered trees (Jiang, Wang and Zhang, 1995): blank nodes are put into both
//! until they have one shape, such that most nodes come to lie on an equal one.

use std::ops::Range;

use super::clause::{Clause, MOST_CHILDREN};

const UNKNOWN: u8 = u8::MAX;

/// The number of equal pairs in the best alignment.
pub fn matches(left: &Clause, right: &Clause) -> usize {
    let known = vec![UNKNOWN; left.size() * right.size() * MOST_CHILDREN * MOST_CHILDREN];
    Alignment { left, right, known }.forests(0..1, 0..1).into()
}

struct Alignment<'a> {
    left: &'a Clause,
    right: &'a Clause,
    /// For each two runs of siblings.
    known: Vec<u8>,
}

impl Alignment<'_> {
    fn forests(&mut self, left: Range<usize>, right: Range<usize>) -> u8 {
        if left.is_empty() || right.is_empty() {
            return 0;
        }
        let number = |run: &Range<usize>| run.start * MOST_CHILDREN + run.len() - 1;
        let slot = number(&left) * self.right.size() * MOST_CHILDREN + number(&right);
        if self.known[slot] == UNKNOWN {
            self.known[slot] = self.by_last_trees(left, right);
        }
        self.known[slot]
    }

    /// The two last roots lie on each other, or one lies on a blank above the other's last trees.
    fn by_last_trees(&mut self, left: Range<usize>, right: Range<usize>) -> u8 {
        let (a, b) = (left.end - 1, right.end - 1);
        let (under_a, under_b) = (self.left.children(a), self.right.children(b));
        let mut best = u8::from(self.left.label(a) == self.right.label(b))
            + self.forests(left.start..a, right.start..b)
            + self.forests(under_a.clone(), under_b.clone());
        for split in right.start..=right.end {
            let before = self.forests(left.start..a, right.start..split);
            best = best.max(before + self.forests(under_a.clone(), split..right.end));
        }
        for split in left.start..=left.end {
            let before = self.forests(left.start..split, right.start..b);
            best = best.max(before + self.forests(split..left.end, under_b.clone()));
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::super::clause::sketch;
    use super::*;

    #[test]
    fn equal_nodes_match_across_inserted_ones_but_not_out_of_order() {
        for (left, right, expected) in [
            ("<(+(x,y),0)", "<(+(x,y),0)", 5),
            ("<(x,0)", "!(<(x,0))", 3),
            ("<(x,0)", "<(-(x),0)", 3),
            ("<(x,0)", "=(x,1)", 1),
            ("-(x,y)", "-(y,x)", 2),
            ("f(a,b,c)", "f(a,g(b,c))", 4),
            // An edit script keeps a, b, c and d; no alignment does.
            ("a(e(b,c),d)", "a(b,f(c,d))", 3),
        ] {
            let (left, right) = (sketch(left), sketch(right));
            assert_eq!([matches(&left, &right), matches(&right, &left)], [expected; 2]);
        }
    }

    #[test]
    fn the_vectors_bound_every_alignment() {
        fn tree(random: &mut fastrand::Rng, depth: u32) -> String {
            let count = if depth == 0 { 0 } else { random.usize(..4) };
            let children = Vec::from_iter((0..count).map(|_| tree(random, depth - 1)));
            format!("{}({})", random.char('a'..='e'), children.join(","))
        }
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let [left, right] = [(); 2].map(|()| sketch(&tree(&mut random, 3)));
            assert!(matches(&left, &right) <= left.most_matches(&right));
            assert_eq!(matches(&left, &left), left.size());
        }
    }
}
