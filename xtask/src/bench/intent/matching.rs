//! Finds, among all tests of the next release, those that are most like an old test.

use mendel_jvm::TestId;
use mendel_symbolic::intent::Signals;

use super::release::{Release, Test};

/// Scores that differ by less are the same but for rounding.
const TIE: f64 = 1e-9;

pub enum Match<'a> {
    Unique,
    /// This test is as like the old one as its successor is, and none is more so.
    Tied(&'a TestId),
    /// This test is more like it.
    Other(&'a TestId),
}

/// The tests that pass in both releases under one name, and do not run the same statements.
pub fn changed<'a>(old: &'a Release, new: &'a Release) -> Vec<(&'a TestId, [&'a Test; 2])> {
    let pairs = old.iter().filter_map(|(id, test)| Some((id, [test, new.get(id)?])));
    pairs.filter(|(_, [a, b])| a.passes && b.passes && a.statements != b.statements).collect()
}

/// The successor's score is only the mark for the others to reach, which spares most alignments.
pub fn find<'a>(id: &TestId, [old, own]: [&Test; 2], new: &'a Release, by: &Signals) -> Match<'a> {
    let mark = old.intent.similarity(&own.intent, by).unwrap_or(0.0);
    let mut found = Match::Unique;
    for (rival, test) in new.iter().filter(|(rival, _)| *rival != id) {
        let score = old.intent.similarity_from(mark - TIE, &test.intent, by).unwrap_or(0.0);
        if score > mark + TIE {
            return Match::Other(rival);
        } else if score >= mark - TIE {
            found = Match::Tied(rival);
        }
    }
    found
}
