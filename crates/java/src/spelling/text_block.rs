//! Text blocks that keep their margin, their line endings and the lines that did not change.

use std::collections::HashMap;

use super::string::Escapes;
use crate::source::{Charset, indentation_at, line_ending_at};

const QUOTES: &str = "\"\"\"";
const NEWLINE: u16 = b'\n' as u16;

/// A text block with the value `new`, laid out like the block `model`, whose value is `old`.
pub fn text_block_like(model: &str, old: &[u16], new: &[u16], charset: Charset) -> Option<String> {
    let ending = line_ending_at(model, 0);
    let (opening, body) = model.strip_suffix(QUOTES)?.split_at(model.find('\n')? + 1);
    let rows: Vec<&str> = body.split('\n').map(|row| row.trim_end_matches('\r')).collect();
    let (last, earlier) = rows.split_last()?;
    let counted = earlier.iter().filter(|row| !row.trim().is_empty()).chain([last]);
    let margin = counted.map(|row| indentation_at(row, 0)).min_by_key(|margin| margin.len())?;
    let written = lines_as_written(&rows, old, ending);
    let escapes = Escapes::of(model, charset);
    let spell = |line: &[u16]| match written.get(line) {
        _ if line.is_empty() => String::new(),
        Some(text) => text.clone(),
        None => format!("{margin}{}", spell_line(&escapes, line)),
    };

    let lines: Vec<&[u16]> = new.split(|&unit| unit == NEWLINE).collect();
    let (final_line, full_lines) = lines.split_last()?;
    let mut block = opening.to_string();
    block.extend(full_lines.iter().map(|line| spell(line) + ending));
    // Only a line that starts at the margin, or the closing quotes, can mark where the margin is.
    let marks_margin =
        lines.iter().any(|line| line.first().is_some_and(|&unit| unit != u16::from(b' ')));
    if final_line.is_empty() {
        block += if last.trim().is_empty() && marks_margin { last } else { margin };
    } else {
        let line = format!("{margin}{}", spell_line(&escapes, final_line));
        let was_continued =
            last.trim().is_empty() && earlier.last().is_some_and(|row| is_continued(row));
        match line.strip_suffix('"') {
            _ if was_continued || !marks_margin => block += &format!("{line}\\{ending}{margin}"),
            Some(start) if !is_continued(start) => block += &format!("{start}\\\""),
            _ => block += &line,
        }
    }
    Some(block + QUOTES)
}

/// The source of each finished line of the value, which may be continued over several rows.
fn lines_as_written<'v>(
    rows: &[&str],
    value: &'v [u16],
    ending: &str,
) -> HashMap<&'v [u16], String> {
    let sources: Vec<String> =
        rows.split_inclusive(|row| !is_continued(row)).map(|rows| rows.join(ending)).collect();
    let lines: Vec<&[u16]> = value.split(|&unit| unit == NEWLINE).collect();
    // With a `\n` escape in the block, rows and lines no longer correspond.
    let finished = if sources.len() == lines.len() { lines.len() - 1 } else { 0 };
    lines.into_iter().zip(sources).take(finished).collect()
}

fn is_continued(row: &str) -> bool {
    (row.len() - row.trim_end_matches('\\').len()) % 2 == 1
}

fn spell_line(escapes: &Escapes, line: &[u16]) -> String {
    let text = escapes.spell(line, None).replace(QUOTES, "\"\"\\\"");
    text.strip_suffix(' ').map_or_else(|| text.clone(), |start| format!("{start}\\s"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::JavaString;

    fn like(model: &str, old: &str, new: &str) -> String {
        let (old, new) = (JavaString::from(old), JavaString::from(new));
        let block = text_block_like(&model.replace('§', QUOTES), &old.0, &new.0, Charset::Utf8);
        format!("§{}§", block.unwrap().strip_prefix(QUOTES).unwrap().strip_suffix(QUOTES).unwrap())
    }

    #[test]
    fn new_lines_get_the_margin_and_the_line_ending() {
        assert_eq!(
            like("§\r\n\t\ta\r\n\t\t§", "a\n", "a\n\n b \n"),
            "§\r\n\t\ta\r\n\r\n\t\t b\\s\r\n\t\t§"
        );
    }

    #[test]
    fn a_continued_line_that_did_not_change_stays_continued() {
        assert_eq!(like("§\n  a\\\n  b\n  c§", "ab\nc", "ab\nd"), "§\n  a\\\n  b\n  d§");
    }

    #[test]
    fn the_end_of_the_value_decides_where_the_quotes_close() {
        assert_eq!(like("§\n  a\n  §", "a\n", "say \"b\""), "§\n  say \"b\\\"§");
        assert_eq!(like("§\n  a§", "a", "a\n"), "§\n  a\n  §");
        assert_eq!(like("§\n  a§", "a", " a"), "§\n   a\\\n  §");
    }
}
