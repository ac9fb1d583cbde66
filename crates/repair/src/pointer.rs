//! The user's way to say which literal of an expectation is to change: `FILE:LINE[:COLUMN]`.

use std::fmt;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use mendel_java::lexer::{self, TokenKind};
use mendel_java::source::SourceText;

use crate::error::{RepairError, Result};
use crate::lab::Side;
use crate::result::Repairs;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pointer {
    /// A test source, by its absolute path or by the end of its path.
    file: PathBuf,
    line: usize,
    /// In characters from 1, as editors count.
    column: Option<usize>,
}

impl FromStr for Pointer {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let split = |text: &str| {
            let (rest, number) = text.rsplit_once(':').filter(|(rest, _)| !rest.is_empty())?;
            Some((rest.to_string(), number.parse::<usize>().ok().filter(|number| *number > 0)?))
        };
        let (rest, last) = split(text).ok_or("expected FILE:LINE, such as FareTest.java:12")?;
        Ok(match split(&rest) {
            Some((file, line)) => Self { file: file.into(), line, column: Some(last) },
            None => Self { file: rest.into(), line: last, column: None },
        })
    }
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)?;
        self.column.map_or(Ok(()), |column| write!(f, ":{column}"))
    }
}

impl Pointer {
    /// Takes a file that exists under `folder` to be that very file.
    pub fn seen_from(self, folder: &Path) -> Self {
        Self { file: folder.join(&self.file).canonicalize().unwrap_or(self.file), ..self }
    }

    /// The spans of the literals that it points at, if `path` inside `root` is its file.
    pub(crate) fn spans(&self, root: &Path, path: &Path, text: &str) -> Vec<Range<usize>> {
        let ending: PathBuf =
            self.file.components().filter(|part| *part != Component::CurDir).collect();
        let start: usize = text.split_inclusive('\n').take(self.line - 1).map(str::len).sum();
        let line = text[start..].lines().next().filter(|_| root.join(path).ends_with(ending));
        let Some(line) = line else { return Vec::new() };
        let wanted = match self.column.map(|column| line.char_indices().nth(column - 1)) {
            Some(Some((at, _))) => start + at..start + at + 1,
            Some(None) => return Vec::new(),
            None => start..start + line.len(),
        };
        let literals = lexer::code_tokens(text).filter(|token| {
            matches!(token.kind, TokenKind::Number | TokenKind::Text)
                || matches!(&text[token.span.clone()], "true" | "false")
        });
        let spans = literals.map(|token| token.span);
        spans.filter(|span| span.start < wanted.end && wanted.start < span.end).collect()
    }

    /// Whether the first candidate of any group edits what it points at.
    pub(crate) fn is_heeded(&self, root: &Path, repairs: &Repairs) -> bool {
        let mut edits = repairs.groups.iter().flat_map(|group| group.candidates[0].patch.edits());
        edits.any(|(path, edit)| {
            let spans = repairs.sources.get(path).map(|it| self.spans(root, path, it.text()));
            spans.iter().flatten().any(|it| it.start <= edit.span.end && edit.span.start <= it.end)
        })
    }

    /// Fails unless there is a literal of a test at this place.
    pub(crate) fn check(&self, root: &Path, side: &Side) -> Result<()> {
        for module in &side.build.modules {
            let sources = module.test.iter().flat_map(|compilation| &compilation.sources);
            for file in sources.filter(|file| file.file_name() == self.file.file_name()) {
                let source = SourceText::decode(&std::fs::read(file)?, &module.encoding);
                if !self.spans(root, side.relative(file), source.text()).is_empty() {
                    return Ok(());
                }
            }
        }
        Err(RepairError::NoSuchLiteral { pointer: self.to_string() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pointed(pointer: &str) -> Vec<&'static str> {
        let text = "class A {\r\n  é(3.20 + km * 1.45, \"7\"); // 8\r\n}";
        let pointer: Pointer = pointer.parse().unwrap();
        let spans = pointer.spans(Path::new("/p"), Path::new("src/A.java"), text);
        spans.into_iter().map(|span| &text[span]).collect()
    }

    #[test]
    fn a_line_means_its_literals_and_a_column_one_of_them() {
        assert_eq!(pointed("A.java:2"), ["3.20", "1.45", "\"7\""]);
        assert_eq!(pointed("/p/src/A.java:2:18"), ["1.45"]);
        assert_eq!(pointed("./src/A.java:2:5"), ["3.20"]);
    }

    #[test]
    fn another_file_or_a_place_without_a_literal_means_none() {
        for pointer in ["B.java:2", "A.java:1", "A.java:9", "A.java:2:10", "A.java:2:99"] {
            assert!(pointed(pointer).is_empty(), "{pointer}");
        }
    }

    #[test]
    fn a_pointer_needs_a_file_and_a_line_from_one() {
        for text in ["A.java", "A.java:0", ":3", "A.java:x"] {
            assert!(text.parse::<Pointer>().is_err(), "{text}");
        }
    }
}
