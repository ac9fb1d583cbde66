//! Solutions that need no solver: the change to main code suggests them, and a run decides.
//! They get through opaque calls, and find several edits that belong together.

use std::collections::BTreeMap;

use mendel_java::value::Value;

use super::hints::Hints;
use super::rank::Solution;

const MOST_OF_A_KIND: usize = 6;

type Changes = BTreeMap<usize, (Value, Value)>;

/// `literals` are those that may change, by their numbers, with their values.
pub fn guesses(hints: &Hints, literals: &[(usize, Value)]) -> Vec<Solution> {
    let edit = |(id, old): &(usize, Value), new: Value| (*id, (old.clone(), new));
    let dictated = || {
        literals.iter().flat_map(|literal| {
            hints.successors(&literal.1).into_iter().map(move |new| edit(literal, new))
        })
    };
    let singly = dictated().take(MOST_OF_A_KIND).map(|edit| Changes::from([edit]));
    // Of two successors, the last one in stays.
    let together = Changes::from_iter(dictated().rev());
    // A value that is written twice, as in `(w + 2) * (h + 2)`, is likely to be one quantity.
    let tied = literals.iter().enumerate().flat_map(|(at, (_, old))| {
        let equals = Vec::from_iter(literals.iter().filter(|(_, other)| other == old));
        let is_first = equals.len() > 1 && literals[..at].iter().all(|(_, earlier)| earlier != old);
        let values = [hints.successors(old), hints.in_step(old)]
            .concat()
            .into_iter()
            .filter(move |_| is_first);
        values.map(move |new| Changes::from_iter(equals.iter().map(|it| edit(it, new.clone()))))
    });
    let all = singly.chain([together]).chain(tied.take(MOST_OF_A_KIND));
    all.map(|changes| Solution { changes, doubt: None }).collect()
}
