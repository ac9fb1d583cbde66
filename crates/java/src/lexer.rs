//! Splits Java text into tokens, to compare code regardless of layout.
//! It never fails and knows no grammar; trees come from javac.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// An identifier or keyword.
    Word,
    Number,
    /// A string, character or text block.
    Text,
    Comment,
    /// One character of an operator or separator.
    Punctuation,
}

/// The tokens of `text`, comments included.
pub fn tokens(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        if first.is_whitespace() {
            at += first.len_utf8();
            continue;
        }
        let (kind, length) = next_token(&text[at..], first);
        tokens.push(Token { kind, span: at..at + length });
        at += length;
    }
    tokens
}

/// The tokens of `text` without its comments.
pub fn code_tokens(text: &str) -> impl Iterator<Item = Token> {
    tokens(text).into_iter().filter(|token| token.kind != TokenKind::Comment)
}

/// The text of each token that is not a comment.
pub fn code(text: &str) -> Vec<&str> {
    code_tokens(text).map(|token| &text[token.span]).collect()
}

/// Every run of identifier characters, in comments and strings too.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_character(c)).filter(|word| !word.is_empty())
}

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

fn next_token(rest: &str, first: char) -> (TokenKind, usize) {
    if rest.starts_with("//") {
        (TokenKind::Comment, rest.find(['\r', '\n']).unwrap_or(rest.len()))
    } else if let Some(body) = rest.strip_prefix("/*") {
        (TokenKind::Comment, body.find("*/").map_or(rest.len(), |end| end + 4))
    } else if let Some(quote) = ["\"\"\"", "\"", "'"].into_iter().find(|q| rest.starts_with(q)) {
        (TokenKind::Text, quoted_length(rest, quote))
    } else if first.is_ascii_digit() {
        (TokenKind::Number, number_length(rest))
    } else if is_word_character(first) {
        (TokenKind::Word, rest.find(|c| !is_word_character(c)).unwrap_or(rest.len()))
    } else {
        (TokenKind::Punctuation, first.len_utf8())
    }
}

fn number_length(rest: &str) -> usize {
    let is_hex = rest.starts_with("0x") || rest.starts_with("0X");
    let exponent = if is_hex { ['p', 'P'] } else { ['e', 'E'] };
    let goes_on = |&(at, c): &(usize, char)| {
        is_word_character(c)
            || c == '.'
            || (matches!(c, '+' | '-') && rest[..at].ends_with(exponent))
    };
    rest.char_indices().find(|it| !goes_on(it)).map_or(rest.len(), |(at, _)| at)
}

fn quoted_length(rest: &str, quote: &str) -> usize {
    let mut characters = rest.char_indices().skip(quote.len());
    while let Some((at, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if rest[at..].starts_with(quote) {
            return at + quote.len();
        } else if character == '\n' && quote.len() == 1 {
            return at;
        }
    }
    rest.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_and_comments_hide_what_is_inside_them() {
        let text = "f(\"a\\\" // b\", '\\'', 1.5f) /* \" */ + \"\"\"\n \"x\"\n\"\"\"; // é";
        let expected = [
            "f",
            "(",
            "\"a\\\" // b\"",
            ",",
            "'\\''",
            ",",
            "1.5f",
            ")",
            "+",
            "\"\"\"\n \"x\"\n\"\"\"",
            ";",
        ];
        assert_eq!(code(text), expected);
    }

    #[test]
    fn the_sign_of_an_exponent_is_part_of_its_number() {
        assert_eq!(code("1e-3-0xE-2"), ["1e-3", "-", "0xE", "-", "2"]);
    }

    #[test]
    fn unfinished_tokens_end_with_the_line_or_the_text() {
        assert_eq!(code("\"a\nb /* c"), ["\"a", "b"]);
    }
}
