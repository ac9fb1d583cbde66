//! A file's import declarations: reading them, adding one in its place, dropping unused ones.
//! They are read from tokens, since they are tidied after the last compile.

use std::collections::HashSet;
use std::ops::Range;

use crate::edit::{Edit, Edits};
use crate::layout::whole_lines;
use crate::lexer::{self, Token, TokenKind};
use crate::source::{line_end, line_ending_at, line_start};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Import {
    pub is_static: bool,
    /// Ends in `.*` for an import on demand.
    pub name: String,
    pub span: Range<usize>,
}

impl Import {
    pub fn last_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    pub fn qualifier(&self) -> &str {
        self.name.rsplit_once('.').map_or("", |(qualifier, _)| qualifier)
    }
}

/// The part of a file before its first type.
#[derive(Debug, Default)]
pub struct Header {
    pub package: String,
    pub imports: Vec<Import>,
    end: usize,
}

impl Header {
    pub fn read(text: &str) -> Self {
        let tokens: Vec<Token> = lexer::code_tokens(text).collect();
        let word = |token: &Token| &text[token.span.clone()];
        let mut header = Self::default();
        for statement in tokens.split_inclusive(|token| word(token) == ";") {
            // In `package-info.java`, annotations come first.
            let start = statement.iter().position(|token| word(token) == "package").unwrap_or(0);
            let [keyword, name @ .., semicolon] = &statement[start..] else { continue };
            let is_static = name.first().is_some_and(|first| word(first) == "static");
            let name = || name.iter().skip(usize::from(is_static)).map(word).collect::<String>();
            let span = keyword.span.start..semicolon.span.end;
            match word(keyword) {
                "package" => header.package = name(),
                "import" => header.imports.push(Import { is_static, name: name(), span }),
                _ => break,
            }
            header.end = semicolon.span.end;
        }
        header
    }

    /// Adds an import to the file `text`, in order among the imports that are most like it.
    pub fn add(&self, text: &str, is_static: bool, name: &str) -> Edit {
        let ending = line_ending_at(text, self.end);
        let line = format!("import {}{name};{ending}", if is_static { "static " } else { "" });
        let after = |import: &Import| line_end(text, import.span.end);
        let before = |import: &Import| line_start(text, import.span.start);
        let peers = || self.imports.iter().filter(|import| import.is_static == is_static);
        let kinship = |import: &Import| {
            import.name.split('.').zip(name.split('.')).take_while(|(a, b)| a == b).count()
        };
        let closest = peers().map(kinship).max();
        let family: Vec<&Import> =
            peers().filter(|import| Some(kinship(import)) == closest).collect();
        if let Some(earlier) = family.iter().rfind(|import| import.name.as_str() < name) {
            return Edit::insert(after(earlier), line);
        }
        match (family.first(), self.imports.first(), self.imports.last()) {
            (Some(later), ..) => Edit::insert(before(later), line),
            (None, Some(first), _) if is_static => Edit::insert(before(first), line + ending),
            (None, _, Some(last)) => Edit::insert(after(last), format!("{ending}{line}")),
            _ if self.end == 0 => Edit::insert(0, line + ending),
            _ => Edit::insert(line_end(text, self.end), format!("{ending}{line}")),
        }
    }

    /// The simple names that the code below the header, or its Javadoc, could take from an import.
    fn names_used<'t>(&self, text: &'t str) -> HashSet<&'t str> {
        let body = &text[self.end..];
        let mut names = HashSet::new();
        let mut previous = "";
        for token in lexer::tokens(body) {
            let word = &body[token.span];
            match token.kind {
                TokenKind::Word if previous != "." => names.extend([word]),
                TokenKind::Comment if word.starts_with("/**") => {
                    let references = word.split('@').skip(1);
                    names.extend(references.filter_map(|tag| lexer::words(tag).nth(1)));
                }
                _ => {}
            }
            previous = word;
        }
        names
    }
}

/// `after`, less the imports that `before` used or lacked and that `after` does not use.
pub fn without_newly_unused(before: &str, after: &str) -> String {
    let (old, new) = (Header::read(before), Header::read(after));
    let (used_before, used_after) = (old.names_used(before), new.names_used(after));
    let is_stale = |import: &&Import| {
        let name = import.last_name();
        let was_there = old.imports.iter().any(|earlier| earlier.name == import.name);
        name != "*" && !used_after.contains(name) && (used_before.contains(name) || !was_there)
    };
    let stale: Vec<&Import> = new.imports.iter().filter(is_stale).collect();
    remove(after, &stale)
}

fn remove(text: &str, imports: &[&Import]) -> String {
    let mut text = text.to_string();
    for import in imports.iter().rev() {
        if let Some(edits) = Edits::new([removal(&text, import)]) {
            text = edits.apply(&text);
        }
    }
    text
}

/// Deletes an import; if it stood alone between two blank lines, one of those goes too.
pub fn removal(text: &str, import: &Import) -> Edit {
    let mut span = whole_lines(text, import.span.clone());
    let is_blank = |at: usize| text[line_start(text, at)..line_end(text, at)].trim().is_empty();
    if text[..span.start].ends_with('\n') && is_blank(span.start - 1) && is_blank(span.end) {
        span.end = line_end(text, span.end);
    }
    Edit::delete(span)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_may_have_annotations() {
        let header = Header::read("/** Doc. */ @a.Marked({1, 2}) package b.c; import d.E;");
        assert_eq!((&*header.package, header.imports.len()), ("b.c", 1));
    }

    fn added(text: &str, is_static: bool, name: &str) -> String {
        Edits::new([Header::read(text).add(text, is_static, name)]).unwrap().apply(text)
    }

    #[test]
    fn an_import_joins_its_family_in_order() {
        let text =
            "import org.x.Z;\r\n\r\nimport java.io.File;\r\nimport java.util.Set;\r\nclass A {}";
        let expected =
            text.replace("import java.util", "import java.util.List;\r\nimport java.util");
        assert_eq!(added(text, false, "java.util.List"), expected);
    }

    #[test]
    fn the_first_import_of_its_kind_gets_its_own_paragraph() {
        assert_eq!(
            added("package p;\n\nclass A {}", false, "q.B"),
            "package p;\n\nimport q.B;\n\nclass A {}"
        );
        assert_eq!(added("import q.B;\n", true, "q.C.f"), "import static q.C.f;\n\nimport q.B;\n");
    }

    #[test]
    fn only_imports_that_the_edit_left_unused_are_dropped() {
        let before = "import a.Idle;\nimport a.Old;\nimport a.Doc;\n/** {@link Doc} */ class A { Old o; Doc d; }";
        let after = before.replace("Old o; Doc d;", "b.Old o;");
        assert_eq!(without_newly_unused(before, &after), after.replace("import a.Old;\n", ""));
    }
}
