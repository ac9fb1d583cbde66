//! Expected values in the annotations of a parameterized test: a cell of a CSV row, or an item
//! of `@ValueSource`.

use std::ops::Range;

use mendel_java::edit::Edit;
use mendel_java::patch::Patch;
use mendel_java::syntax::Node;
use mendel_java::value::Value;

use super::rewrite::Rewriter;
use crate::proposal::{Proposal, intent};

/// How the rows of one source are written.
struct Format {
    delimiter: String,
    quote: char,
    null: String,
}

impl<'a> Rewriter<'a> {
    /// Changes the value that the failing invocation's row gives to `parameter`.
    pub fn row(self, parameter: Node<'a>, old: &Value, new: &Value) -> Vec<Proposal> {
        let Some(method) = parameter.parent().filter(|method| method.is("METHOD")) else {
            return Vec::new();
        };
        let Some(column) = method.list("parameters").iter().position(|other| *other == parameter)
        else {
            return Vec::new();
        };
        // Each row yields an edit, and whether its cell reads as the old value.
        let mut rows: Vec<(Option<Proposal>, bool)> = Vec::new();
        let annotations = method.annotations();
        for source in &annotations {
            match source.name() {
                "ValueSource" => {
                    let items = source
                        .arguments()
                        .into_iter()
                        .filter_map(|given| given.child("expression"))
                        .flat_map(Node::items);
                    rows.extend(
                        items.map(|item| (self.part(item, old, new), self.may_be(item, old))),
                    );
                }
                "CsvSource" => rows.extend(self.csv_rows(*source, column, old, new)),
                "CsvFileSource" => rows.extend(self.file_rows(*source, column, old, new)),
                _ => {}
            }
        }
        let is_only_source =
            annotations.iter().filter(|annotation| annotation.name().ends_with("Source")).count()
                == 1;
        let own = (is_only_source && self.scene.invocation < rows.len())
            .then(|| rows.remove(self.scene.invocation));
        let others = rows
            .into_iter()
            .filter(|(_, matches)| *matches)
            .filter_map(|(row, _)| Some(row?.as_fallback()));
        own.and_then(|(row, _)| row).into_iter().chain(others).collect()
    }

    fn csv_rows(
        self,
        source: Node<'a>,
        column: usize,
        old: &Value,
        new: &Value,
    ) -> Vec<(Option<Proposal>, bool)> {
        let format = self.format(source, '\'');
        let block = source.element("textBlock");
        let literals =
            block.into_iter().chain(source.element("value").map(Node::items).unwrap_or_default());
        let mut rows = Vec::new();
        for literal in literals {
            let Some(text) = self.text_of(literal) else { continue };
            let spans = if block.is_some() {
                format.rows(&text)
            } else {
                std::iter::once(0..text.len()).collect()
            };
            for (edit, matches) in
                spans.into_iter().map(|row| format.change(&text, row, column, old, new))
            {
                let edited = edit.map(|edit| {
                    format!("{}{}{}", &text[..edit.span.start], edit.text, &text[edit.span.end..])
                });
                rows.push((
                    edited.and_then(|edited| {
                        self.part(literal, &Value::string(&text), &Value::string(&edited))
                    }),
                    matches,
                ));
            }
        }
        let header = usize::from(
            self.option(source, "useHeadersInDisplayName").is_some_and(|given| given == "true"),
        );
        rows.into_iter().skip(header).collect()
    }

    fn file_rows(
        self,
        source: Node<'a>,
        column: usize,
        old: &Value,
        new: &Value,
    ) -> Vec<(Option<Proposal>, bool)> {
        let format = self.format(source, '"');
        let skipped =
            self.option(source, "numLinesToSkip").and_then(|given| given.parse().ok()).unwrap_or(0)
                + usize::from(
                    self.option(source, "useHeadersInDisplayName")
                        .is_some_and(|given| given == "true"),
                );
        let names = ["resources", "files"]
            .into_iter()
            .filter_map(|key| source.element(key))
            .flat_map(Node::items);
        let mut rows = Vec::new();
        for name in names.filter_map(|name| self.text_of(name)) {
            let is_named = |path: &std::path::Path, _| path.ends_with(name.trim_start_matches('/'));
            for (path, file) in self.scene.version.lab.resources(is_named).into_iter().take(1) {
                for row in format.rows(file.text()).into_iter().skip(skipped) {
                    let (edit, matches) = format.change(file.text(), row, column, old, new);
                    let patch = edit.and_then(|edit| Patch::of(&path, [edit]).ok());
                    rows.push((patch.map(|patch| Proposal::new(patch, intent::WHOLE)), matches));
                }
            }
        }
        rows
    }

    fn text_of(self, node: Node<'a>) -> Option<String> {
        Some(self.constant(node)?.to_text()?.to_string())
    }

    fn option(self, source: Node<'a>, name: &str) -> Option<String> {
        self.text_of(*source.element(name)?.items().first()?)
    }

    fn format(self, source: Node<'a>, quote: char) -> Format {
        let option = |name| self.option(source, name);
        Format {
            delimiter: option("delimiter")
                .or_else(|| option("delimiterString"))
                .unwrap_or_else(|| ",".into()),
            quote: option("quoteCharacter").and_then(|given| given.chars().next()).unwrap_or(quote),
            null: option("nullValues").unwrap_or_default(),
        }
    }
}

impl Format {
    /// The spans between the occurrences of `separator` that are outside quoted cells.
    fn split(&self, text: &str, within: Range<usize>, separator: &str) -> Vec<Range<usize>> {
        let mut spans = Vec::new();
        let (mut start, mut is_quoted) = (within.start, false);
        for (offset, character) in text[within.clone()].char_indices() {
            let at = within.start + offset;
            let before = text[within.start..at].trim_end_matches([' ', '\t']);
            let opens_cell = before.is_empty()
                || before.ends_with(&self.delimiter)
                || before.ends_with(['\n', self.quote]);
            if character == self.quote && (is_quoted || opens_cell) {
                is_quoted = !is_quoted;
            } else if !is_quoted && at >= start && text[at..within.end].starts_with(separator) {
                spans.push(start..at);
                start = at + separator.len();
            }
        }
        spans.push(start..within.end);
        spans
    }

    fn rows(&self, text: &str) -> Vec<Range<usize>> {
        let mut rows = self.split(text, 0..text.len(), "\n");
        rows.retain(|row| {
            !text[row.clone()].trim().is_empty() && !text[row.clone()].starts_with('#')
        });
        rows
    }

    /// The edit that puts `new` in a row's cell, and whether the cell now reads as `old`.
    fn change(
        &self,
        text: &str,
        row: Range<usize>,
        column: usize,
        old: &Value,
        new: &Value,
    ) -> (Option<Edit>, bool) {
        let Some(cell) = self.split(text, row.clone(), &self.delimiter).get(column).cloned() else {
            return (None, false);
        };
        let padded = text[cell.clone()].trim_end_matches('\r');
        let content = padded.trim();
        let start = cell.start + padded.len() - padded.trim_start().len();
        let matches =
            old.to_text().is_some_and(|old| old.to_string() == content.trim_matches(self.quote));
        let edit = self.cell(new, content.starts_with(self.quote)).map(|written| {
            // Blanks before the next delimiter line the columns up, so they give way.
            let end =
                if cell.end < row.end { cell.start + padded.len() } else { start + content.len() };
            let width = text[start..end].chars().count();
            let least = written.chars().count() + usize::from(end > start + content.len());
            let width = if end > start + content.len() { width.max(least) } else { 0 };
            Edit::replace(start..end, format!("{written:width$}"))
        });
        (edit, matches)
    }

    fn cell(&self, value: &Value, was_quoted: bool) -> Option<String> {
        let text = match value {
            Value::Null => return Some(self.null.clone()),
            Value::Class { class } => class.binary.clone(),
            _ => value.to_text()?.to_string(),
        };
        let quote = self.quote.to_string();
        let is_plain = !text.is_empty()
            && text.trim() == text
            && !text.contains(&self.delimiter)
            && !text.contains(['\n', '\r']);
        let is_quoted = was_quoted || !is_plain || text.starts_with([self.quote, '#']);
        Some(if is_quoted {
            format!("{quote}{}{quote}", text.replace(&quote, &quote.repeat(2)))
        } else {
            text
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(row: &str, delimiter: &str, column: usize, new: &str) -> String {
        let format = Format { delimiter: delimiter.into(), quote: '\'', null: String::new() };
        let edit =
            format.change(row, 0..row.len(), column, &Value::Null, &Value::string(new)).0.unwrap();
        format!("{}{}{}", &row[..edit.span.start], edit.text, &row[edit.span.end..])
    }

    #[test]
    fn a_delimiter_inside_quotes_does_not_end_a_cell() {
        assert_eq!(changed("'a, b', it's,  1", ",", 2, "20"), "'a, b', it's,  20");
    }

    #[test]
    fn a_cell_is_quoted_when_it_was_or_has_to_be() {
        assert_eq!(changed("x, 'a'", ",", 1, "it's"), "x, 'it''s'");
        assert_eq!(changed("x, a", ",", 1, "b, c"), "x, 'b, c'");
    }

    #[test]
    fn columns_stay_lined_up() {
        assert_eq!(changed("9     | a", "|", 0, "1000"), "1000  | a");
    }
}
