//! Finds what an expected part of a text has become in the new text.

use std::ops::Range;

use mendel_java::syntax::Node;
use mendel_java::value::{JavaString, Value};

use super::rewrite::Rewriter;
use super::strings::word_spans;
use crate::proposal::Proposal;

/// Beyond this many cells the comparison would take too long to be worth it.
const LARGEST_TABLE: usize = 20_000_000;
/// Costs. Changing a word is cheapest, so that `Total: 9` becomes `Total: 12`, not `Total: `.
const CHANGE: usize = 9;
const DROP: usize = 10;
const ADD: usize = 6;
const ADD_BLANK: usize = 1;

#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    Anywhere,
    Start,
    End,
}

impl Anchor {
    /// The part of the string `whole` that is most like `part`, if at least half of it is left.
    pub fn counterpart(self, part: &Value, whole: &Value) -> Option<Value> {
        let (part, whole) = (&part.as_string()?.0, &whole.as_string()?.0);
        let spans = word_spans(whole);
        let words: Vec<&[u16]> = spans.iter().map(|span| &whole[span.clone()]).collect();
        let wanted: Vec<&[u16]> = word_spans(part).into_iter().map(|span| &part[span]).collect();
        let (found, kept) = self.best_window(&wanted, &words)?;
        let text =
            whole.get(spans.get(found.start)?.start..spans.get(found.end.checked_sub(1)?)?.end)?;
        (kept * 2 >= part.len() && text != part.as_slice())
            .then(|| Value::String { text: JavaString(text.to_vec()) })
    }

    /// The run of `words` at the least edit distance from `wanted`, and how much text they share.
    fn best_window(self, wanted: &[&[u16]], words: &[&[u16]]) -> Option<(Range<usize>, usize)> {
        #[derive(Clone, Copy)]
        struct Cell {
            cost: usize,
            start: usize,
            kept: usize,
        }
        if wanted.len() * words.len() > LARGEST_TABLE {
            return None;
        }
        let opening = |at: usize| match self {
            Self::Start => Cell { cost: at * ADD, start: 0, kept: 0 },
            _ => Cell { cost: 0, start: at, kept: 0 },
        };
        let mut row: Vec<Cell> = (0..=words.len()).map(opening).collect();
        for want in wanted {
            let mut next = vec![Cell { cost: row[0].cost + DROP, ..row[0] }];
            for (at, word) in words.iter().enumerate() {
                let is_blank = word.iter().all(|&unit| unit <= u16::from(b' '));
                let paired = match want == word {
                    true => Cell { kept: row[at].kept + word.len(), ..row[at] },
                    false => Cell { cost: row[at].cost + CHANGE, ..row[at] },
                };
                let dropped = Cell { cost: row[at + 1].cost + DROP, ..row[at + 1] };
                let added = Cell {
                    cost: next[at].cost + if is_blank { ADD_BLANK } else { ADD },
                    ..next[at]
                };
                next.push([paired, dropped, added].into_iter().min_by_key(|cell| cell.cost)?);
            }
            row = next;
        }
        let ends = row.iter().enumerate().skip(if self == Self::End { words.len() } else { 0 });
        ends.min_by_key(|(_, cell)| cell.cost).map(|(end, cell)| (cell.start..end, cell.kept))
    }
}

impl<'a> Rewriter<'a> {
    /// Changes the part that a text is expected to have. A shorter part is a weaker check.
    pub fn substring(self, node: Node<'a>, old: &Value, new: &Value) -> Vec<Proposal> {
        let texts = old.as_string().zip(new.as_string());
        let is_weaker = texts.is_some_and(|(old, new)| old.to_string().contains(&new.to_string()));
        let mark = |found: Proposal| {
            if is_weaker {
                found.needing_choice("it checks only a part of what it checked before")
            } else {
                found
            }
        };
        self.expectation(node, old, new).into_iter().map(mark).collect()
    }
}
#[cfg(test)]
mod tests {
    use super::*;

    fn find(anchor: Anchor, part: &str, whole: &str) -> Option<String> {
        Some(
            anchor.counterpart(&Value::string(part), &Value::string(whole))?.to_text()?.to_string(),
        )
    }

    #[test]
    fn the_counterpart_takes_in_the_words_that_changed() {
        assert_eq!(
            find(Anchor::Anywhere, "Total: 9", "2 items. Total: 12 EUR").unwrap(),
            "Total: 12"
        );
        assert_eq!(
            find(Anchor::Anywhere, "\"a\":null", "{\n  \"a\": null\n}").unwrap(),
            "\"a\": null"
        );
        assert_eq!(
            find(Anchor::Start, "Dear Ann,", "Hello Dear Ann, hi").unwrap(),
            "Hello Dear Ann,"
        );
        assert_eq!(
            find(Anchor::End, "at line 3", "error at line 3 col 4").unwrap(),
            "at line 3 col 4"
        );
    }

    #[test]
    fn a_part_that_is_gone_has_no_counterpart() {
        assert_eq!(find(Anchor::Anywhere, "children", "a cycle was found"), None);
    }
}
