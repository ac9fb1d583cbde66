//! Expected strings that are put together from parts. Only the parts that differ are changed.

use std::ops::Range;

use mendel_java::syntax::Node;
use mendel_java::value::{JavaString, Value};
use similar::Algorithm;

use super::rewrite::Rewriter;
use crate::proposal::Proposal;

const NEWLINE: u16 = b'\n' as u16;

/// A stretch of the old string, and the node that it came from if that can be changed.
struct Piece<'a> {
    node: Option<Node<'a>>,
    text: Vec<u16>,
}

impl<'a> Rewriter<'a> {
    /// `"a" + b + "c"`.
    pub fn concatenation(self, sum: Node<'a>, old: &Value, new: &Value) -> Option<Proposal> {
        let parts = sum.concatenated_parts();
        let known: Vec<Option<Vec<u16>>> =
            parts.iter().map(|part| Some(self.constant(*part)?.to_text()?.0)).collect();
        let texts = split_like(&old.as_string()?.0, &known).filter(|_| parts.len() > 1)?;
        let is_line = |text: &Vec<u16>| {
            text.iter().position(|&unit| unit == NEWLINE) == text.len().checked_sub(1)
        };
        if parts.iter().all(|part| part.literal().is_some())
            && texts.iter().rev().skip(1).all(is_line)
        {
            let lines = new.as_string()?.0.split_inclusive(|&unit| unit == NEWLINE);
            return self.in_sequence(
                &parts,
                &as_values(texts.iter().map(Vec::as_slice)),
                &as_values(lines),
            );
        }
        let pieces =
            parts.into_iter().zip(texts).map(|(part, text)| Piece { node: Some(part), text });
        self.pieces(&pieces.collect::<Vec<_>>(), new)
    }

    /// A call such as `String.join("\n", "a", "b")` or `lines("a", "b")`, whose arguments show
    /// in its result.
    pub fn text_from_arguments(self, call: Node<'a>, old: &Value, new: &Value) -> Option<Proposal> {
        let mut rest = old.as_string()?.0.as_slice();
        let mut pieces = Vec::new();
        let is_joined = call.name() == "join";
        for argument in call.arguments().into_iter().skip(usize::from(is_joined)) {
            let Some(text) = self.constant(argument).and_then(|value| value.to_text()) else {
                continue;
            };
            let Some(at) = find(rest, &text.0) else { continue };
            pieces.push(Piece { node: None, text: rest[..at].to_vec() });
            rest = &rest[at + text.0.len()..];
            pieces.push(Piece { node: Some(argument), text: text.0 });
        }
        pieces.push(Piece { node: None, text: rest.to_vec() });
        self.joined_lines(&pieces, new).or_else(|| self.pieces(&pieces, new))
    }

    /// Where the arguments are the lines of the result, lines can be added and removed.
    fn joined_lines(self, pieces: &[Piece<'a>], new: &Value) -> Option<Proposal> {
        let (gaps, lines): (Vec<&Piece>, Vec<&Piece>) =
            pieces.iter().partition(|piece| piece.node.is_none());
        let [first, between @ .., last] = gaps.as_slice() else { return None };
        let is_by_line = first.text.is_empty()
            && !between.is_empty()
            && between.iter().all(|gap| gap.text == [NEWLINE]);
        let body = new.as_string().filter(|_| is_by_line)?.0.strip_suffix(last.text.as_slice())?;
        let nodes: Vec<Node> = lines.iter().filter_map(|line| line.node).collect();
        let old = as_values(lines.iter().map(|line| line.text.as_slice()));
        self.in_sequence(&nodes, &old, &as_values(body.split(|&unit| unit == NEWLINE)))
    }

    fn pieces(self, pieces: &[Piece<'a>], new: &Value) -> Option<Proposal> {
        let is_free = |piece: &Piece| {
            piece.node.is_some_and(|node| {
                node.type_name() == "java.lang.String" && node.literal().is_some()
            })
        };
        let old: Vec<(&[u16], bool)> =
            pieces.iter().map(|piece| (piece.text.as_slice(), is_free(piece))).collect();
        let new = &new.as_string()?.0;
        let mut texts = distribute(&old, new);
        if old.iter().zip(&texts).filter(|((was, _), now)| was != *now).count() > 1 {
            texts = within_one(&old, new).unwrap_or(texts);
        }
        let changed = pieces.iter().zip(texts).filter(|(piece, text)| piece.text != *text);
        let change = |(piece, text): (&Piece<'a>, &[u16])| {
            let node = piece.node?;
            let read = |text: &[u16]| Value::parse(node.type_name(), &JavaString(text.to_vec()));
            self.part(node, &read(&piece.text)?, &read(text)?)
        };
        Proposal::all_of(changed.map(change).collect::<Option<_>>()?)
    }
}

fn as_values<'t>(texts: impl Iterator<Item = &'t [u16]>) -> Vec<Value> {
    texts.map(|text| Value::String { text: JavaString(text.to_vec()) }).collect()
}

fn find(text: &[u16], part: &[u16]) -> Option<usize> {
    (0..=text.len().checked_sub(part.len())?).find(|&at| text[at..].starts_with(part))
}

/// Splits `text` into the known parts and, between them, the unknown ones.
pub fn split_like(mut text: &[u16], parts: &[Option<Vec<u16>>]) -> Option<Vec<Vec<u16>>> {
    let mut texts = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let length = match (part, &parts[index + 1..]) {
            (Some(known), _) => text.starts_with(known).then_some(known.len())?,
            (None, []) => text.len(),
            (None, [Some(last)]) => text.len().checked_sub(last.len())?,
            (None, [next, ..]) => find(text, next.as_ref()?)?,
        };
        let (taken, rest) = text.split_at(length);
        texts.push(taken.to_vec());
        text = rest;
    }
    text.is_empty().then_some(texts)
}

/// The spans of the words, numbers and single other characters of a text.
pub fn word_spans(text: &[u16]) -> Vec<Range<usize>> {
    let at = |index: usize| text.get(index).and_then(|&unit| char::from_u32(unit.into()));
    let is_digit = |index: usize| at(index).is_some_and(|c| c.is_ascii_digit());
    let in_word = |index: usize| {
        let is_decimal_point =
            at(index) == Some('.') && index > 0 && is_digit(index - 1) && is_digit(index + 1);
        is_decimal_point || at(index).is_none_or(char::is_alphanumeric)
    };
    let mut spans: Vec<Range<usize>> = Vec::new();
    for index in 0..text.len() {
        match spans.last_mut() {
            Some(last) if in_word(index) && in_word(index - 1) => last.end = index + 1,
            _ => spans.push(index..index + 1),
        }
    }
    spans
}

/// Cuts `new` into as many pieces as `old` has, each as like its forerunner as it can be.
/// Text that is added between two pieces goes to one that is marked as free to take it.
pub fn distribute<'n>(old: &[(&[u16], bool)], new: &'n [u16]) -> Vec<&'n [u16]> {
    let mut old_words: Vec<&[u16]> = Vec::new();
    let mut boundaries = Vec::new();
    for (text, _) in old {
        old_words.extend(word_spans(text).into_iter().map(|span| &text[span]));
        boundaries.push(old_words.len());
    }
    let spans = word_spans(new);
    let new_words: Vec<&[u16]> = spans.iter().map(|span| &new[span.clone()]).collect();
    // A number that changed is still best paired with a number.
    let blurred = |words: &[&[u16]]| -> Vec<Vec<u16>> {
        let is_number =
            |word: &[u16]| word.first().is_some_and(|unit| (0x30..=0x39).contains(unit));
        words.iter().map(|word| if is_number(word) { Vec::new() } else { word.to_vec() }).collect()
    };
    let ops = mendel_java::diff::runs(Algorithm::Myers, &blurred(&old_words), &blurred(&new_words));
    let mut start = 0;
    let cut = |(index, &boundary): (usize, &usize)| {
        let positions =
            ops.iter().map(similar::DiffOp::as_tag_tuple).flat_map(|(_, old, new)| match () {
                _ if boundary < old.start || old.end < boundary => vec![],
                () if old.is_empty() => vec![new.start, new.end],
                _ if boundary == old.end => vec![new.end],
                _ => vec![(new.start + boundary - old.start).min(new.end)],
            });
        let (text, is_free) = old[index];
        let next_is_free = old.get(index + 1).map(|(_, is_free)| *is_free);
        let takes_added = match next_is_free {
            None => true,
            Some(next_is_free) if is_free => !(next_is_free && text.last() == Some(&NEWLINE)),
            Some(next_is_free) => !next_is_free && !text.is_empty(),
        };
        let word = if takes_added { positions.max() } else { positions.min() };
        let end =
            word.and_then(|word| spans.get(word)).map_or(new.len(), |span| span.start).max(start);
        &new[std::mem::replace(&mut start, end)..end]
    };
    boundaries.iter().enumerate().map(cut).collect()
}

/// The cut in which only one free piece changes, if there is one.
fn within_one<'t>(old: &[(&'t [u16], bool)], new: &'t [u16]) -> Option<Vec<&'t [u16]>> {
    let texts: Vec<&[u16]> = old.iter().map(|(text, _)| *text).collect();
    (0..old.len()).filter(|&at| old[at].1).find_map(|at| {
        let rest = new.strip_prefix(texts[..at].concat().as_slice())?;
        let changed = rest.strip_suffix(texts[at + 1..].concat().as_slice())?;
        Some([&texts[..at], &[changed], &texts[at + 1..]].concat())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Pieces that start with `$` are not literals.
    fn cut(old: &[&str], new: &str) -> Vec<String> {
        let texts: Vec<JavaString> =
            old.iter().map(|text| text.trim_start_matches('$').into()).collect();
        let pieces: Vec<(&[u16], bool)> = texts
            .iter()
            .zip(old)
            .map(|(text, raw)| (text.0.as_slice(), !raw.starts_with('$')))
            .collect();
        distribute(&pieces, &JavaString::from(new).0)
            .into_iter()
            .map(String::from_utf16_lossy)
            .collect()
    }

    #[test]
    fn a_change_lands_in_the_piece_that_held_the_old_text() {
        assert_eq!(
            cut(&["$Cotton", ": ", "$51", " min"], "Cotton: 57 min"),
            ["Cotton", ": ", "57", " min"]
        );
        assert_eq!(cut(&["Total ", "$9.5"], "Sum 10.25"), ["Sum ", "10.25"]);
    }

    #[test]
    fn added_text_goes_to_a_literal() {
        assert_eq!(cut(&["Hi ", "$Ann", "!"], "Hi dear Ann, bye!"), ["Hi dear ", "Ann", ", bye!"]);
    }

    #[test]
    fn unknown_parts_are_found_between_known_ones() {
        let known = |text: &str| Some(JavaString::from(text).0);
        let texts =
            split_like(&JavaString::from("<a>b>").0, &[known("<"), None, known(">")]).unwrap();
        assert_eq!(String::from_utf16_lossy(&texts[1]), "a>b");
    }
}
