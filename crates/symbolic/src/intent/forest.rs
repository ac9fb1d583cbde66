//! A path condition as a set of clause trees, and the best pairing of two such sets.

use pathfinding::kuhn_munkres::kuhn_munkres;
use pathfinding::matrix::Matrix;

use super::alignment;
use super::clause::Clause;
use super::labels::Label;

/// Of a longer path, the clauses with the lowest hashes are kept: a sample that two runs share.
const MOST_CLAUSES: usize = 512;
/// Of the clauses that have no twin, this many on each side stand for the rest.
const MOST_ALIGNED: usize = 64;
/// Two clauses that cannot be this alike count as unrelated, and are not aligned.
const LEAST_LIKENESS: f64 = 0.5;
/// The matching needs whole numbers.
const UNIT: f64 = 1e6;

#[derive(Clone, Debug, Default)]
pub struct Forest {
    /// Distinct, and ordered by hash.
    clauses: Vec<Clause>,
    /// The lowest hash that was left out.
    limit: Option<Label>,
}

impl Forest {
    pub fn add(&mut self, clauses: impl IntoIterator<Item = Clause>) {
        let limit = self.limit.unwrap_or(Label::MAX);
        self.clauses.extend(clauses.into_iter().filter(|it| it.hash < limit));
        self.clauses.sort_unstable_by_key(|it| it.hash);
        self.clauses.dedup_by_key(|it| it.hash);
        self.limit = self.clauses.get(MOST_CLAUSES).map(|it| it.hash).or(self.limit);
        self.clauses.truncate(MOST_CLAUSES);
        self.clauses.shrink_to_fit();
    }

    pub fn clause_count(&self) -> usize {
        self.clauses.len()
    }

    /// The greatest sum of likenesses that a pairing of clauses has, over the geometric mean of
    /// their numbers. What is sure to be less than `floor` may come out as any number below it.
    pub fn similarity(&self, other: &Self, floor: f64) -> f64 {
        let limit = self.limit.into_iter().chain(other.limit).min().unwrap_or(Label::MAX);
        let [left, right] = [self, other].map(|it| it.below(limit));
        let scale = ((left.len() * right.len()) as f64).sqrt().max(1.0);
        if (left.len().min(right.len()) as f64) < floor * scale {
            return 0.0;
        }
        let mut rests = [without_twins(left, right), without_twins(right, left)];
        let twins = (left.len() - rests[0].len()) as f64;
        rests.sort_by_key(Vec::len);
        let [few, many] = rests.each_ref().map(|it| &it[..it.len().min(MOST_ALIGNED)]);
        let share = rests[0].len() as f64 / few.len().max(1) as f64;
        let total = |sum: f64| (twins + share * sum) / scale;

        let best = |it: &&Clause| many.iter().map(|other| bound(it, other)).fold(0.0, f64::max);
        if total(few.iter().map(best).sum()) < floor {
            return 0.0;
        }
        total(best_pairing(few, many))
    }

    fn below(&self, limit: Label) -> &[Clause] {
        &self.clauses[..self.clauses.partition_point(|it| it.hash < limit)]
    }
}

fn without_twins<'a>(these: &'a [Clause], those: &[Clause]) -> Vec<&'a Clause> {
    let mut others = those.iter().map(|it| it.hash).peekable();
    let is_alone = |clause: &&Clause| {
        while others.next_if(|hash| *hash < clause.hash).is_some() {}
        others.peek() != Some(&clause.hash)
    };
    these.iter().filter(is_alone).collect()
}

fn best_pairing(few: &[&Clause], many: &[&Clause]) -> f64 {
    if few.is_empty() {
        return 0.0;
    }
    let weight = |(row, column): (usize, usize)| (likeness(few[row], many[column]) * UNIT) as i64;
    kuhn_munkres(&Matrix::from_fn(few.len(), many.len(), weight)).0 as f64 / UNIT
}

fn likeness(left: &Clause, right: &Clause) -> f64 {
    if bound(left, right) == 0.0 {
        0.0
    } else {
        share(alignment::matches(left, right), left, right)
    }
}

fn bound(left: &Clause, right: &Clause) -> f64 {
    Some(share(left.most_matches(right), left, right))
        .filter(|it| *it >= LEAST_LIKENESS)
        .unwrap_or(0.0)
}

fn share(matches: usize, left: &Clause, right: &Clause) -> f64 {
    matches as f64 / ((left.size() * right.size()) as f64).sqrt()
}

#[cfg(test)]
mod tests {
    use smallvec::SmallVec;

    use super::super::clause::sketch;
    use super::*;

    fn forest(clauses: &[&str]) -> Forest {
        let mut forest = Forest::default();
        forest.add(clauses.iter().map(|it| sketch(it)));
        forest
    }

    fn assert_near(actual: f64, expected: f64, tolerance: f64) {
        assert!((actual - expected).abs() < tolerance, "{actual} is not {expected}");
    }

    #[test]
    fn twins_count_whole_and_others_by_their_matched_nodes() {
        let old = forest(&["<(x,0)", "!(<(y,0))", "=(+(x,y),5)"]);
        let new = forest(&["<(x,0)", "<(y,0)", "<(x,0)"]);
        assert_near(old.similarity(&new, 0.0), (1.0 + 3.0 / 12f64.sqrt()) / 6f64.sqrt(), 1e-5);
        assert_eq!(old.similarity(&old, 0.0), 1.0);
        assert_eq!(old.similarity(&forest(&[]), 0.0), 0.0);
    }

    #[test]
    fn the_pairing_is_the_best_and_not_the_greedy_one() {
        // The closest pair has four nodes in common, but leaves the other two with one.
        let old = forest(&["f(a,b,c,d)", "f(a,x,y,z)"]);
        let new = forest(&["f(a,b,c,z)", "f(p,q,c,d)"]);
        assert_near(old.similarity(&new, 0.0), (0.6 + 0.6) / 2.0, 1e-5);
    }

    #[test]
    fn a_floor_changes_no_result_that_reaches_it() {
        let (old, new) = (forest(&["<(x,0)", "=(y,1)"]), forest(&["<(x,1)", "=(y,1)", "g(z)"]));
        let exact = old.similarity(&new, 0.0);
        assert_eq!(old.similarity(&new, exact), exact);
        assert!(old.similarity(&new, 0.9) < 0.9);
    }

    #[test]
    fn long_paths_are_compared_by_a_common_sample() {
        let long = |labels: std::ops::Range<u64>| {
            let mut forest = Forest::default();
            forest.add(labels.map(|it| Clause::grown(it, |it| (it, SmallVec::new()))));
            forest
        };
        let (old, new) = (long(0..20_000), long(0..5_000));
        assert_eq!(old.clauses.len(), MOST_CLAUSES);
        // Labels share buckets, but only equal ones align.
        assert_near(old.similarity(&new, 0.0), 0.5, 0.06);
    }
}
