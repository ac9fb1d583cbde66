//! Small faults in Java source, of the kinds that mutation testers seed.

use std::ops::Range;

use mendel_java::lexer::{self, Token, TokenKind};

/// Operators count only with blanks around them, which tells them from the brackets of generics.
const SWAPS: [(&str, &str, &str); 16] = [
    ("<", "<=", "boundary"),
    ("<=", "<", "boundary"),
    (">", ">=", "boundary"),
    (">=", ">", "boundary"),
    ("==", "!=", "condition"),
    ("!=", "==", "condition"),
    ("&&", "||", "condition"),
    ("||", "&&", "condition"),
    ("+", "-", "arithmetic"),
    ("-", "+", "arithmetic"),
    ("*", "/", "arithmetic"),
    ("/", "*", "arithmetic"),
    ("+=", "-=", "arithmetic"),
    ("-=", "+=", "arithmetic"),
    ("&", "|", "arithmetic"),
    ("|", "&", "arithmetic"),
];
const NOT_DELETED: [&str; 7] = ["return", "throw", "break", "continue", "super", "this", "assert"];

#[derive(Clone, Debug, PartialEq)]
pub struct Mutation {
    pub span: Range<usize>,
    pub text: String,
    pub kind: String,
}

impl Mutation {
    pub fn apply(&self, source: &str) -> String {
        [&source[..self.span.start], &self.text, &source[self.span.end..]].concat()
    }
}

/// Some of them will not compile.
pub fn mutations(source: &str) -> Vec<Mutation> {
    let tokens = Vec::from_iter(lexer::code_tokens(source));
    let mut found = Vec::new();
    for (position, token) in tokens.iter().enumerate() {
        let (start, word) = (token.span.start, &source[token.span.clone()]);
        let mut add = |span: Range<usize>, text: String, kind: &str| {
            found.push(Mutation { span, text, kind: kind.into() })
        };
        match (token.kind, word) {
            (TokenKind::Punctuation, _) if source[..start].ends_with(' ') => {
                let is_it = |(from, ..): &&(&str, &str, &str)| {
                    source[start..].strip_prefix(from).is_some_and(|rest| rest.starts_with(' '))
                };
                SWAPS.iter().filter(is_it).for_each(|(from, to, kind)| {
                    add(start..start + from.len(), to.to_string(), kind)
                });
            }
            (TokenKind::Word, "true" | "false") => {
                add(token.span.clone(), (word != "true").to_string(), "constant")
            }
            (TokenKind::Number, _) => word.parse::<u16>().into_iter().for_each(|it| {
                add(token.span.clone(), (u32::from(it) + 1).to_string(), "constant")
            }),
            (TokenKind::Text, _) if word.starts_with('"') && !word.starts_with("\"\"\"") => {
                add(start + 1..start + 1, "X".into(), "string")
            }
            (TokenKind::Word, _) => statement(source, &tokens, position)
                .into_iter()
                .for_each(|span| add(span, ";".into(), "deletion")),
            _ => {}
        }
    }
    found
}

/// A call or an assignment that starts at this token and ends in its line.
fn statement(source: &str, tokens: &[Token], first: usize) -> Option<Range<usize>> {
    let word = |at: usize| tokens.get(at).map(|token| &source[token.span.clone()]);
    let is_kept = NOT_DELETED.contains(&word(first)?)
        && (word(first), word(first + 1)) != (Some("this"), Some("."));
    let is_declaration =
        tokens.get(first + 1)?.kind == TokenKind::Word || word(first + 1) == Some("<");
    if !matches!(word(first.checked_sub(1)?)?, ";" | "{" | "}") || is_kept || is_declaration {
        return None;
    }
    let last = (first..tokens.len()).find(|&at| matches!(word(at), Some(";" | "{" | "}")))?;
    let span = tokens[first].span.start..tokens[last].span.end;
    (word(last) == Some(";")
        && !source[span.clone()].contains('\n')
        && !matches!(word(first)?, "if" | "for" | "while"))
    .then_some(span)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operators_constants_and_statements_are_mutated_and_generics_are_not() {
        let source = "{ List<T> a = f(\"s\"); this.n += 1; return a <= b; }";
        let mutated = Vec::from_iter(
            mutations(source).iter().map(|it| format!("{}>{}", &source[it.span.clone()], it.text)),
        );
        assert_eq!(mutated, [">X", "this.n += 1;>;", "+=>-=", "1>2", "<=><"]);
    }
}
