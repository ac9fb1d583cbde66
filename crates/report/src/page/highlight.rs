//! Colours Java source by its tokens. A whole file is read at once,
//! since a line alone does not show that it lies in a comment or a text block.

use std::ops::{Range, RangeInclusive};

use mendel_java::lexer::{TokenKind, tokens};

const KEYWORDS: &str = "abstract assert boolean break byte case catch char class continue default \
    do double else enum extends final finally float for if implements import instanceof int \
    interface long native new package private protected public return short static strictfp super \
    switch synchronized this throw throws transient try var void volatile while yield";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Colour {
    Plain,
    Keyword,
    Constant,
    Text,
    Comment,
    Type,
}

impl Colour {
    /// Its class in `base.css`.
    pub fn class(self) -> &'static str {
        match self {
            Colour::Plain => "",
            Colour::Keyword => "keyword",
            Colour::Constant => "constant",
            Colour::Text => "text",
            Colour::Comment => "comment",
            Colour::Type => "type",
        }
    }
}

pub(crate) struct Highlighted {
    text: String,
    /// One for each byte.
    colours: Vec<Colour>,
    lines: Vec<Range<usize>>,
}

#[derive(Clone, Copy)]
pub(crate) struct SourceLine<'a> {
    pub number: usize,
    pub text: &'a str,
    /// One for each byte.
    pub colours: &'a [Colour],
}

impl Highlighted {
    pub fn new(source: &str) -> Self {
        // For javac a lone carriage return ends a line too.
        let text = source.replace("\r\n", "\n").replace('\r', "\n");
        let mut colours = vec![Colour::Plain; text.len()];
        for token in tokens(&text) {
            colours[token.span.clone()].fill(colour(token.kind, &text[token.span]));
        }
        let mut start = 0;
        let lines = text.split_terminator('\n').map(|line| {
            let span = start..start + line.len();
            start = span.end + 1;
            span
        });
        Self { lines: lines.collect(), colours, text }
    }

    /// Those of these lines that exist, without the indentation that they share.
    pub fn lines(&self, numbers: &RangeInclusive<u32>) -> Vec<SourceLine<'_>> {
        let numbered = (1..).zip(&self.lines).take(*numbers.end() as usize);
        let wanted = numbered.skip((*numbers.start() as usize).saturating_sub(1));
        let texts = wanted.clone().map(|(_, span)| &self.text[span.clone()]);
        let margin = crate::text::common_margin(texts);
        let line = |(number, span): (usize, &Range<usize>)| {
            // A blank line may be shorter than the margin, or hold wide spaces.
            let is_blank = self.text[span.clone()].trim().is_empty();
            let span = if is_blank { span.end } else { span.start + margin }..span.end;
            SourceLine { number, text: &self.text[span.clone()], colours: &self.colours[span] }
        };
        wanted.map(line).collect()
    }
}

/// Each line of a file as pieces of text, with their classes in `base.css`.
pub fn coloured_lines(source: &str) -> Vec<Vec<(String, &'static str)>> {
    let file = Highlighted::new(source);
    let pieces = |line: &Range<usize>| {
        let mut start = line.start;
        let runs = file.colours[line.clone()].chunk_by(|a, b| a == b).map(|run| {
            start += run.len();
            (file.text[start - run.len()..start].to_owned(), run[0].class())
        });
        runs.collect()
    };
    file.lines.iter().map(pieces).collect()
}

fn colour(kind: TokenKind, text: &str) -> Colour {
    match kind {
        TokenKind::Comment => Colour::Comment,
        TokenKind::Text => Colour::Text,
        TokenKind::Number => Colour::Constant,
        TokenKind::Word if matches!(text, "true" | "false" | "null") => Colour::Constant,
        TokenKind::Word if KEYWORDS.split(' ').any(|keyword| keyword == text) => Colour::Keyword,
        TokenKind::Word if text.starts_with(char::is_uppercase) => Colour::Type,
        TokenKind::Word | TokenKind::Punctuation => Colour::Plain,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_counted_as_javac_does_and_keep_the_colour_of_a_comment_around_them() {
        let file = Highlighted::new("/*\r  é\r\n\u{3000}\n   b */ c");
        let lines = file.lines(&(2..=99));
        let texts: Vec<_> = lines.iter().map(|line| (line.number, line.text)).collect();
        assert_eq!(texts, [(2, "é"), (3, ""), (4, " b */ c")]);
        assert!(lines[0].colours == [Colour::Comment; 2]);
    }
}
