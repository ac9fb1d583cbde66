//! Where two recorded values differ, and what a literal that shows in the old one must become.

use std::collections::HashSet;

use mendel_java::value::{JavaString, Value};

/// Items without an order are paired in every way, so only a few may be left over.
const MOST_UNPAIRED: usize = 3;
/// Bounds the comparison of two long texts that repeat themselves.
const MOST_STATES: usize = 200_000;

/// The smallest parts in which `old` and `new` differ, each before and after.
/// Sizes count as parts, and so do the numbers in an object's text.
pub fn differences(old: &Value, new: &Value) -> Vec<(Value, Value)> {
    if old.same_as(new) {
        return Vec::new();
    }
    let in_pairs = |pairs: Vec<(&Value, &Value)>| -> Vec<_> {
        pairs.into_iter().flat_map(|(old, new)| differences(old, new)).collect()
    };
    match (old, new, old.items().zip(new.items())) {
        (Value::Optional { value: Some(old) }, Value::Optional { value: Some(new) }, _) => {
            differences(old, new)
        }
        (Value::Object(was), Value::Object(now), _) => {
            let parts = was.accessors.iter();
            let mut found = in_pairs(
                parts.filter_map(|part| Some((&part.value, new.part(&part.name)?))).collect(),
            );
            if let Some((was, now)) = was.text.clone().zip(now.text.clone()).filter(|(a, b)| a != b)
            {
                found.extend(numbers(&was, &now));
                found.push((Value::String { text: was }, Value::String { text: now }));
            }
            found
        }
        (Value::Map { entries: was, .. }, Value::Map { entries: now, .. }, _) => {
            let value_of = |key: &Value| now.iter().find(|(other, _)| other.same_as(key));
            let mut pairs = unpaired(was.iter().map(|it| &it.0), now.iter().map(|it| &it.0));
            pairs.extend(was.iter().filter_map(|(key, value)| Some((value, &value_of(key)?.1))));
            in_pairs(pairs)
        }
        (.., Some((was, now))) if was.len() != now.len() => {
            vec![(size(was.len()), size(now.len()))]
        }
        (Value::Set { .. }, _, Some((was, now))) | (_, Value::Set { .. }, Some((was, now))) => {
            in_pairs(unpaired(was.iter(), now.iter()))
        }
        (.., Some((was, now))) => in_pairs(was.iter().zip(now).collect()),
        _ => vec![(old.clone(), new.clone())],
    }
}

fn size(count: usize) -> Value {
    Value::Int { value: count.try_into().unwrap_or(i64::MAX) }
}

/// Each item that only `old` has, with each that only `new` has.
fn unpaired<'v>(
    old: impl Iterator<Item = &'v Value> + Clone,
    new: impl Iterator<Item = &'v Value> + Clone,
) -> Vec<(&'v Value, &'v Value)> {
    let gone = old.clone().filter(|item| !new.clone().any(|other| other.same_as(item)));
    let added = new.clone().filter(|item| !old.clone().any(|other| other.same_as(item)));
    let added: Vec<&Value> = added.take(MOST_UNPAIRED).collect();
    gone.take(MOST_UNPAIRED).flat_map(|was| added.iter().map(move |now| (was, *now))).collect()
}

/// The whole numbers that differ between two texts of one pattern, such as two dates.
fn numbers(old: &JavaString, new: &JavaString) -> Vec<(Value, Value)> {
    let read = |text: &JavaString| -> Vec<i64> {
        let text = text.to_string();
        text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
    };
    let (was, now) = (read(old), read(new));
    let pairs = was.iter().zip(&now).filter(|(a, b)| was.len() == now.len() && a != b);
    pairs.map(|(&a, &b)| (Value::Long { value: a }, Value::Long { value: b })).collect()
}

/// The texts that turn `old` into `new` when they take the place of `part` at some of the places
/// where it shows, as a literal does that a loop appends. The one for the most places comes first.
pub fn replacements<'n>(part: &[u16], old: &[u16], new: &'n [u16]) -> Vec<&'n [u16]> {
    let same_start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let earliest = same_start.min(old.len() - same_end).saturating_sub(part.len());
    let growth = new.len() as isize - old.len() as isize;
    let mut found = Vec::new();
    for times in (1..=growth.abs().max(1)).rev().filter(|times| growth % times == 0) {
        let Some(length) = part.len().checked_add_signed(growth / times) else { continue };
        let starts = (earliest..=same_start).rev().filter(|&at| old[at..].starts_with(part));
        for text in starts.take(part.len() + 2).filter_map(|at| new.get(at..at + length)) {
            if !found.contains(&text) && becomes(old, new, part, text) {
                found.push(text);
            }
        }
    }
    found
}

/// Whether replacing some occurrences of `part` by `text` turns `old` into `new`.
fn becomes(old: &[u16], new: &[u16], part: &[u16], text: &[u16]) -> bool {
    let (mut pending, mut seen) = (vec![(0, 0)], HashSet::new());
    while let Some((i, j)) = pending.pop().filter(|_| seen.len() < MOST_STATES) {
        if (i, j) == (old.len(), new.len()) {
            return true;
        }
        let copied = (i < old.len() && old.get(i) == new.get(j)).then_some((i + 1, j + 1));
        let replaced = (old[i..].starts_with(part) && new[j..].starts_with(text))
            .then_some((i + part.len(), j + text.len()));
        pending.extend(replaced.into_iter().chain(copied).filter(|state| seen.insert(*state)));
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replaced(part: &str, old: &str, new: &str) -> Vec<String> {
        let [part, old, new] = [part, old, new].map(JavaString::from);
        replacements(&part.0, &old.0, &new.0).into_iter().map(String::from_utf16_lossy).collect()
    }

    #[test]
    fn a_part_changes_where_the_texts_differ_and_may_stay_elsewhere() {
        assert_eq!(replaced("a:", "a:1 a:2", "a:1 a = 2"), ["a = "]);
        assert_eq!(replaced("1", "a:1 a:2", "a:1 a = 2"), [""; 0]);
    }

    #[test]
    fn a_part_that_is_repeated_changes_everywhere() {
        assert_eq!(replaced(",", "[1,2,3]", "[1; 2; 3]"), ["; "]);
        assert_eq!(replaced("", "", "abab")[0], "ab");
    }
}
