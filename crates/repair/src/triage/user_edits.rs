//! Which parts of the tests the user has changed since the base. Those are their specification.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use mendel_java::edit::overlap;
use mendel_java::lexer;
use mendel_java::patch::is_java;
use mendel_java::source::SourceText;
use similar::{Algorithm, DiffTag};

use crate::lab::Lab;

pub struct UserEdits<'a> {
    lab: &'a Lab<'a>,
    changed_files: &'a [PathBuf],
    spans: RefCell<HashMap<PathBuf, Vec<Range<usize>>>>,
}

impl<'a> UserEdits<'a> {
    pub fn new(lab: &'a Lab<'a>, changed_files: &'a [PathBuf]) -> Self {
        Self { lab, changed_files, spans: RefCell::default() }
    }

    /// Whether any code in this span of the user's text is not as it was at the base.
    pub fn touch(&self, path: &Path, span: &Range<usize>) -> bool {
        if !self.changed_files.iter().any(|changed| changed == path) {
            return false;
        }
        let mut known = self.spans.borrow_mut();
        let spans = known.entry(path.into()).or_insert_with(|| {
            let old = self
                .lab
                .job
                .project
                .old_bytes(path)
                .map(|bytes| SourceText::decode(&bytes, &self.lab.module.encoding));
            match (old, self.lab.sources.borrow().get(path)) {
                (Some(old), Some(new)) if is_java(path) => changed_spans(old.text(), new.text()),
                _ => std::iter::once(0..usize::MAX).collect(),
            }
        });
        spans.iter().any(|changed| overlap(changed, span))
    }
}

/// The spans of `new` whose tokens are not in `old`; a removal is an empty span.
fn changed_spans(old: &str, new: &str) -> Vec<Range<usize>> {
    let tokens: Vec<_> = lexer::code_tokens(new).collect();
    let (old_code, new_code) = (lexer::code(old), lexer::code(new));
    // Whole statements are compared, so that an added one is not pieced together from its
    // neighbours' tokens.
    let ends_statement = |token: &&str| matches!(*token, ";" | "{" | "}");
    let old_statements: Vec<&[&str]> = old_code.split_inclusive(ends_statement).collect();
    let new_statements: Vec<&[&str]> = new_code.split_inclusive(ends_statement).collect();
    let first_token = |statement: usize| {
        new_statements[..statement].iter().map(|tokens| tokens.len()).sum::<usize>()
    };
    let ops = mendel_java::diff::runs(Algorithm::Patience, &old_statements, &new_statements);
    let span = |(_, _, added): (DiffTag, Range<usize>, Range<usize>)| {
        let start =
            tokens.get(first_token(added.start)).map_or(new.len(), |token| token.span.start);
        start..if added.is_empty() { start } else { tokens[first_token(added.end) - 1].span.end }
    };
    ops.iter()
        .map(similar::DiffOp::as_tag_tuple)
        .filter(|(tag, ..)| *tag != DiffTag::Equal)
        .map(span)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_changed_statements_count_and_not_their_layout() {
        let new = "{\r\n  a( 1 ); // one\r\n  b(3);\r\n  c(4); }";
        let changed: Vec<&str> = changed_spans("{ a(1); b(2); c(4); }", new)
            .into_iter()
            .map(|span| &new[span])
            .collect();
        assert_eq!(changed, ["b(3);"]);
    }
}
