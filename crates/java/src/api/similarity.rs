//! How alike two names or two bodies are, from 0 to 1, and the ranking of matches.

use std::collections::HashMap;
use std::hash::Hash;

/// Below this a match is a guess, and no answer is better.
const LEAST_SCORE: f64 = 0.55;
/// Matches this near to the best one are for a person to choose from.
const CLOSE_CALL: f64 = 0.08;
/// Above this, the successor does much the same as the removed element did.
const CLEAR_MATCH: f64 = 0.7;

/// A new element that a removed one may have become.
#[derive(Clone, Debug)]
pub struct Match<T> {
    pub element: T,
    pub score: f64,
    /// Whether its code is the old code, apart from the values of constants.
    pub has_same_code: bool,
}

impl<T> Match<T> {
    pub fn is_clear(&self) -> bool {
        self.score >= CLEAR_MATCH
    }
}

/// The best match if it is good enough, followed by those that are nearly as good.
pub(super) fn best<T>(matches: impl Iterator<Item = Match<T>>) -> Vec<Match<T>> {
    let mut ranked: Vec<_> = matches.collect();
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    let top = ranked.first().map_or(0.0, |best| best.score);
    ranked.retain(|other| top >= LEAST_SCORE && top - other.score < CLOSE_CALL);
    ranked
}

pub(super) fn of_names(a: &str, b: &str) -> f64 {
    strsim::sorensen_dice(&a.to_lowercase(), &b.to_lowercase())
}

/// The share of their words that two camel-case names have in common; `nuts` counts as `nut`.
pub fn of_words(a: &str, b: &str) -> f64 {
    let (a, b) = (words(a), words(b));
    let found = |these: &[String], those: &[String]| {
        these.iter().filter(|word| those.iter().any(|other| is_same_word(word, other))).count()
    };
    (found(&a, &b) + found(&b, &a)) as f64 / (a.len() + b.len()).max(1) as f64
}

/// Whether `name` has every word of `part`.
pub fn has_words(name: &str, part: &str) -> bool {
    let (all, wanted) = (words(name), words(part));
    !wanted.is_empty() && wanted.iter().all(|word| all.iter().any(|it| is_same_word(word, it)))
}

fn is_same_word(a: &str, b: &str) -> bool {
    let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
    a == b || shared >= 5 || (shared >= 3 && shared == a.len().min(b.len()))
}

/// In lower case, and without those that any name may have.
fn words(name: &str) -> Vec<String> {
    const FILLERS: [&str; 9] = ["get", "set", "is", "with", "of", "as", "new", "the", ""];
    let mut spaced = String::new();
    let mut previous = ' ';
    for character in name.chars() {
        if character.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(character.to_lowercase());
        previous = character;
    }
    let all = spaced.split(|character: char| !character.is_alphanumeric());
    all.filter(|word| !FILLERS.contains(word)).map(String::from).collect()
}

/// The share of items that two bags have in common.
pub fn of_bags<T: Eq + Hash>(a: &[T], b: &[T]) -> f64 {
    let mut left: HashMap<&T, usize> = HashMap::new();
    for item in a {
        *left.entry(item).or_default() += 1;
    }
    let mut shared = 0;
    for item in b {
        if let Some(count) = left.get_mut(item).filter(|count| **count > 0) {
            *count -= 1;
            shared += 1;
        }
    }
    if shared == 0 { 0.0 } else { 2.0 * shared as f64 / (a.len() + b.len()) as f64 }
}

/// Whether two bodies differ only in the values of their constants.
pub(super) fn is_same_code(a: &[String], b: &[String]) -> bool {
    let shape = |body: &[String]| {
        let mut features: Vec<String> =
            body.iter().filter(|feature| !feature.starts_with('=')).cloned().collect();
        features.sort();
        features
    };
    shape(a) == shape(b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bags_share_an_item_only_as_often_as_both_hold_it() {
        assert_eq!(of_bags(&[1, 1, 2], &[1, 3, 3]), 1.0 / 3.0);
        assert_eq!(of_bags::<u8>(&[], &[]), 0.0);
    }

    #[test]
    fn names_are_compared_by_their_words() {
        assert_eq!(of_words("ofKilograms", "KILOGRAM"), 1.0);
        assert_eq!(of_words("withoutNuts", "nutFree"), 0.5);
        assert_eq!(of_words("getWidth", "getHeight"), 0.0);
    }

    #[test]
    fn only_a_good_match_and_its_close_rivals_are_kept() {
        let kept = |scores: &[f64]| {
            best(scores.iter().map(|&score| Match { element: (), score, has_same_code: false }))
                .len()
        };
        assert_eq!([kept(&[0.9, 0.6]), kept(&[0.85, 0.9, 0.2]), kept(&[0.5])], [1, 2, 0]);
    }
}
