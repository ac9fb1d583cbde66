//! The white space around code, so that added and removed lines look like their neighbours.

use std::ops::Range;

use crate::source::{indentation_at, line_end, line_ending_at, line_start};

/// `span` with the lines that it fills, or `span` itself if other code shares them.
pub fn whole_lines(text: &str, span: Range<usize>) -> Range<usize> {
    let (start, end) = (line_start(text, span.start), line_end(text, span.end));
    let alone = text[start..span.start].trim().is_empty() && text[span.end..end].trim().is_empty();
    if alone { start..end } else { span }
}

/// What to write to start a new line that is indented like the one at `offset`.
pub fn new_line_like(text: &str, offset: usize) -> String {
    format!("{}{}", line_ending_at(text, offset), indentation_at(text, offset))
}

/// One level of indentation, as the lines around `offset` have it.
pub fn indentation_step(text: &str, offset: usize) -> &str {
    let inner = indentation_at(text, offset);
    let earlier =
        text[..line_start(text, offset)].lines().rev().filter(|line| !line.trim().is_empty());
    let mut outer = earlier.map(|line| indentation_at(line, 0));
    outer
        .find_map(|outer| inner.strip_prefix(outer).filter(|step| !step.is_empty()))
        .unwrap_or("    ")
}

/// `code` with `from` exchanged for `to` at the start of each line but the first.
pub fn reindent(code: &str, from: &str, to: &str) -> String {
    code.replace(&format!("\n{from}"), &format!("\n{to}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_step_is_the_difference_to_the_enclosing_line() {
        let text = "class A {\n  void f() {\n\n    a();\n    b();";
        assert_eq!(indentation_step(text, text.len()), "  ");
    }

    #[test]
    fn a_line_is_taken_whole_only_when_nothing_else_is_on_it() {
        assert_eq!(whole_lines("a;\n  b;\nc; d;\n", 5..7), 3..8);
        assert_eq!(whole_lines("a;\n  b;\nc; d;\n", 8..10), 8..10);
    }
}
