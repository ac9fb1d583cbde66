//! Finds the words that differ between removed and added lines,
//! and shortens long lines without hiding those words.

use similar::{Algorithm, DiffOp, DiffTag};

use crate::wording::elide;

/// The diff takes quadratic time at worst, so past this many words it only trims both ends.
const MOST_WORDS: usize = 4000;
/// When less than this share is the same, emphasis is only noise.
const LEAST_LIKENESS: f32 = 0.4;
const LONGEST_WHOLE_LINE: usize = 160;
const MOST_PIECES: usize = 24;

/// A stretch of a line. An empty changed piece marks where the other side gained something.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    pub text: String,
    pub changed: bool,
}

pub(crate) type Line = Vec<Piece>;

pub(crate) fn plain(text: &str) -> Line {
    vec![Piece { text: text.to_owned(), changed: false }]
}

/// The removed and the added lines, each split into what changed and what did not.
pub(crate) fn compare(removed: &[&str], added: &[&str]) -> (Vec<Line>, Vec<Line>) {
    let (old_words, new_words) = (words(removed), words(added));
    let operations = word_diff(&old_words, &new_words);
    if similar::get_diff_ratio(&operations, old_words.len(), new_words.len()) < LEAST_LIKENESS {
        let whole = |lines: &[&str]| lines.iter().map(|line| plain(line)).collect();
        return (whole(removed), whole(added));
    }
    let (mut old, mut new) = (vec![Line::new()], vec![Line::new()]);
    for (tag, old_range, new_range) in operations.iter().map(DiffOp::as_tag_tuple) {
        append(&mut old, &old_words[old_range], tag != DiffTag::Equal);
        append(&mut new, &new_words[new_range], tag != DiffTag::Equal);
    }
    old.truncate(removed.len());
    new.truncate(added.len());
    (old, new)
}

/// Cuts the stretches between the changes, and the middle of a very long change.
pub(crate) fn shortened(line: Line) -> Line {
    if line.iter().map(|piece| piece.text.chars().count()).sum::<usize>() <= LONGEST_WHOLE_LINE {
        return line;
    }
    let (is_one_piece, is_too_many) = (line.len() == 1, line.len() > MOST_PIECES);
    let shorten = |Piece { text, changed }| {
        let head = if changed || is_one_piece { 120 } else { 30 };
        Piece { text: elide(&text, head, 30), changed }
    };
    let rest = is_too_many.then(|| plain("…")).into_iter().flatten();
    line.into_iter().take(MOST_PIECES).map(shorten).chain(rest).collect()
}

/// Names and numbers are words, and so is every other character and each line's end.
fn words<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let in_word = |character: char| character.is_alphanumeric() || character == '_';
    let mut words = Vec::new();
    for line in lines {
        let mut rest = *line;
        while let Some(first) = rest.chars().next() {
            let word_end = rest.find(|character| !in_word(character)).unwrap_or(rest.len());
            let (word, after) = rest.split_at(word_end.max(first.len_utf8()));
            words.push(word);
            rest = after;
        }
        words.push("\n");
    }
    words
}

fn word_diff(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    if old.len() + new.len() <= MOST_WORDS {
        return similar::capture_diff_slices(Algorithm::Myers, old, new);
    }
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
    let end = ends.take_while(|(a, b)| a == b).count();
    let (old_len, new_len) = (old.len() - start - end, new.len() - start - end);
    vec![
        DiffOp::Equal { old_index: 0, new_index: 0, len: start },
        DiffOp::Replace { old_index: start, old_len, new_index: start, new_len },
        DiffOp::Equal { old_index: start + old_len, new_index: start + new_len, len: end },
    ]
}

fn append(lines: &mut Vec<Line>, words: &[&str], changed: bool) {
    for (index, text) in words.concat().split('\n').enumerate() {
        if index > 0 {
            lines.push(Line::new());
        }
        if let Some(line) = lines.last_mut() {
            line.push(Piece { text: text.to_owned(), changed });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(lines: Vec<Line>) -> String {
        let mark = |p: Piece| if p.changed { format!("«{}»", p.text) } else { p.text };
        let line = |line: Line| shortened(line).into_iter().map(mark).collect::<String>();
        lines.into_iter().map(line).collect::<Vec<_>>().join("\n")
    }

    #[test]
    fn only_the_word_that_differs_is_marked() {
        let (old, new) = compare(&["assertEquals(21, a.b());"], &["assertEquals(28, a.b());"]);
        assert_eq!(marked(old), "assertEquals(«21», a.b());");
        assert_eq!(marked(new), "assertEquals(«28», a.b());");
    }

    #[test]
    fn unlike_lines_and_pure_additions_get_no_marks() {
        assert_eq!(marked(compare(&["alpha"], &["int b = 2;"]).1), "int b = 2;");
        let (old, new) = compare(&[], &["import a.B;"]);
        assert_eq!((old.len(), marked(new).as_str()), (0, "import a.B;"));
    }

    #[test]
    fn a_change_deep_in_a_huge_line_stays_in_view() {
        let filler = "ab ".repeat(5000);
        let (_, new) =
            compare(&[&format!("{filler}old {filler}")], &[&format!("{filler}new {filler}")]);
        let shown = marked(new);
        assert!(shown.contains("ab «new» ab") && shown.len() < LONGEST_WHOLE_LINE, "{shown}");
    }
}
